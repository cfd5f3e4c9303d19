"""The filters that every report, page and export shares."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from aviation_eval.school.models import Cohort, Student, User
from aviation_eval.web import DateInput, cleaned

from ..models import CourseItem, Grade, Lesson, Observation, Phase, Status

ENOUGH = 5  # lessons, below which a rate is not shown


@dataclass(frozen=True)
class Scope:
    user: User
    cohort: Cohort | None = None
    item: CourseItem | None = None
    phase: Phase | None = None
    instructor: User | None = None
    student: Student | None = None
    since: date | None = None
    until: date | None = None
    suggested: bool = False

    def condition(self, lesson: str = "", archived: bool = False) -> Q:
        """The filters on a lesson, reached through the lookup prefix `lesson`."""
        lookups = {
            "archived": archived,
            "student__cohort": self.cohort,
            "item": self.item,
            "instructor": self.instructor,
            "student": self.student,
            "date__gte": self.since,
            "date__lte": self.until,
        }
        return Q(**{lesson + name: value for name, value in lookups.items() if value is not None})

    def lessons(self, archived: bool = False) -> QuerySet[Lesson]:
        lessons = Lesson.objects.visible_to(self.user).filter(self.condition(archived=archived))
        return lessons.filter(self._covers_phase("")).order_by()

    def _covers_phase(self, lesson: str) -> Q:
        if not self.phase:
            return Q()
        return Q(**{f"{lesson}item__in": CourseItem.objects.filter(phases=self.phase)})

    @property
    def statuses(self) -> list[str]:
        return [Status.CONFIRMED, Status.SUGGESTED] if self.suggested else [Status.CONFIRMED]

    def observations(self) -> QuerySet[Observation]:
        rows = Observation.objects.visible_to(self.user)
        rows = rows.filter(self.condition("lesson__"), status__in=self.statuses)
        return rows.filter(phase=self.phase) if self.phase else rows

    def grades(self) -> QuerySet[Grade]:
        """A grade is for a whole lesson, so a phase selects the lessons whose item covers it."""
        rows = Grade.objects.visible_to(self.user)
        return rows.filter(self.condition("lesson__"), self._covers_phase("lesson__"))


class ScopeForm(forms.Form):
    cohort = forms.ModelChoiceField(Cohort.objects.all(), required=False, label=_("Cohort"))
    item = forms.ModelChoiceField(CourseItem.objects.all(), required=False, label=_("Course item"))
    phase = forms.ModelChoiceField(Phase.objects.all(), required=False, label=_("Phase"))
    instructor = forms.ModelChoiceField(User.objects.staff(), required=False, label=_("Instructor"))
    since = forms.DateField(required=False, label=_("From"), widget=DateInput)
    until = forms.DateField(required=False, label=_("To"), widget=DateInput)
    suggested = forms.BooleanField(required=False, label=_("Include unreviewed suggestions"))
    student = forms.ModelChoiceField(
        Student.objects.none(), required=False, label=_("Student"), widget=forms.HiddenInput
    )

    def __init__(self, user: User, data: Mapping[str, Any]) -> None:
        super().__init__(data)
        self.user = user
        fields: Any = self.fields
        fields["student"].queryset = Student.objects.visible_to(user)
        for name in ("cohort", "item", "phase", "instructor"):
            fields[name].empty_label = _("All")

    @property
    def query(self) -> str:
        """The filters in force, for a link that keeps them."""
        return urlencode({name: self.data[name] for name in self.fields if self.data.get(name)})

    @property
    def is_filtering(self) -> bool:
        return any(self.data.get(name) for name in self.fields.keys() - {"suggested", "student"})

    @property
    def carried(self) -> dict[str, str]:
        """The rest of the address, which applying a filter must not drop."""
        shown = {"page", *(field.name for field in self.visible_fields())}
        return {name: self.data[name] for name in self.data if name not in shown}

    def scope(self) -> Scope:
        values = cleaned(self)
        return Scope(self.user, **{name: values[name] for name in ScopeForm.base_fields})
