from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from aviation_eval.tables.reading import match_columns

from .planning import REQUIRED, Options, columns

TITLES: dict[str, Any] = {
    "student": _("Student number"),
    "date": _("Date"),
    "comment": _("Comment"),
    "name": _("Student's name"),
    "instructor": _("Instructor"),
    "item": _("Course item"),
    "kind": _("Kind"),
    "labels": _("Labels"),
    "grades": _("Grades"),
    "external_id": "external_id",
}


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File (CSV, XLSX or JSON Lines)"), max_length=255)


class MappingForm(forms.Form):
    date_order = forms.ChoiceField(
        label=_("03/04/2026 means"),
        required=False,
        choices=[
            ("", _("Tell from the file")),
            ("day-first", _("3 April (day first)")),
            ("month-first", _("4 March (month first)")),
            ("year-first", _("Year first, as in 26-03-04")),
        ],
    )
    create_students = forms.BooleanField(label=_("Create these students"), required=False)

    def __init__(self, headers: list[str], data: Any = None) -> None:
        self.columns = list(known := columns())
        super().__init__(match_columns(headers, known) if data is None else data)
        choices = [("", "–"), *((at, name or f"#{at + 1}") for at, name in enumerate(headers))]
        for field in self.columns:
            self.fields[field] = forms.TypedChoiceField(
                label=TITLES.get(field, field),
                choices=choices,
                coerce=int,
                empty_value=None,
                required=field in REQUIRED,
            )

    @property
    def column_fields(self) -> list[forms.BoundField]:
        return [self[field] for field in self.columns]

    def options(self) -> Options:
        values = self.cleaned_data
        mapping = {field: values[field] for field in self.columns if values[field] is not None}
        return Options(mapping, values["date_order"], values["create_students"])
