from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from aviation_eval.tables.loading import LOADERS

from .models import Cohort, Role, Student, User
from .students import plain_number


class FirstAdminForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username", "name"]


class UserForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username", "name", "role", "is_active"]
        help_texts = {
            "is_active": _(
                "Turning this off ends their sessions and API token. Their records stay."
            )
        }


class StaffChoice(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self) -> None:
        staff = User.objects.staff().filter(is_active=True)
        super().__init__(staff, required=False, label=_("Instructors"))


class CohortForm(forms.ModelForm):
    instructors = StaffChoice()

    class Meta:
        model = Cohort
        fields = ["name", "instructors"]


class NewStudentForm(forms.Form):
    number = forms.CharField(label=_("Student number"), max_length=50)
    name = forms.CharField(label=_("Name"), max_length=200, required=False)


class AssignedStudentForm(NewStudentForm):
    cohort = forms.ModelChoiceField(Cohort.objects.all(), label=_("Cohort"), required=False)
    instructors = StaffChoice()


class StudentForm(forms.ModelForm):
    instructors = StaffChoice()

    class Meta:
        model = Student
        fields = ["number", "name", "status", "cohort", "instructors", "account"]
        help_texts = {"account": _("A user with the student role, who then sees signed lessons.")}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        accounts: Any = self.fields["account"]
        free = Q(student=None) | Q(student=self.instance)
        accounts.queryset = User.objects.filter(free, role=Role.STUDENT)

    def clean_number(self) -> str:
        return plain_number(self.cleaned_data["number"])


class CoverForm(forms.Form):
    number = forms.CharField(label=_("Student number"), max_length=50)
    reason = forms.CharField(label=_("Reason"), max_length=1000)


class EraseForm(forms.Form):
    number = forms.CharField(label=_("Type the student's number to confirm"))


class SearchForm(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=200)


TABLE_TITLES = {
    "students": _("Students"),
    "staff": _("Staff"),
    "framework": _("Framework wording"),
    "courses": _("Courses"),
    "airlines": _("Airlines' radio names"),
}


class TableForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("The file holds"),
        choices=lambda: [(name, TABLE_TITLES[name]) for name in LOADERS],
    )
    file = forms.FileField(label=_("File (CSV, XLSX or JSON Lines)"))
