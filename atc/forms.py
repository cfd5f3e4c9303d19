from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from aviation_eval.school.models import Student, User
from classifier.models import Lesson

from .ml.spans import TYPES
from .models import Dismissal, Profile, Speaker


class StudentForm(forms.Form):
    student = forms.ModelChoiceField(Student.objects.none(), label=_("Student"), required=False)
    callsign = forms.CharField(
        label=_("The student's callsign"),
        required=False,
        max_length=60,
        help_text=_("With a student and a callsign, that aircraft's errors become suggestions."),
    )

    def __init__(self, *args: Any, user: User, **options: Any) -> None:
        super().__init__(*args, **options)
        fields: Any = self.fields
        fields["student"].queryset = Student.objects.visible_to(user)
        if "lesson" in fields:
            fields["lesson"].queryset = Lesson.objects.visible_to(user)


class TranscriptForm(StudentForm):
    text = forms.CharField(
        label=_("Transcript"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 9}),
        help_text=_("One transmission a line. Times and speakers (“Tower: …”) are optional."),
    )
    file = forms.FileField(
        label=_("Or a file"),
        required=False,
        help_text=_("Text, SRT, WebVTT, CSV, XLSX, doccano JSON Lines or BIO columns."),
    )
    title = forms.CharField(label=_("Title"), required=False, max_length=200)
    profile = forms.ChoiceField(
        label=_("Readback rules"),
        choices=Profile.choices,
        initial=settings.READBACK_PROFILE,
        required=False,
    )
    lesson = forms.ModelChoiceField(Lesson.objects.none(), required=False, widget=forms.HiddenInput)

    field_order = ["text", "file", "title"]


class SearchForm(forms.Form):
    callsign = forms.CharField(label=_("Callsign"), required=False, max_length=100)
    unit = forms.CharField(label=_("Unit"), required=False, max_length=100)
    command = forms.CharField(label=_("Command"), required=False, max_length=100)


class MarkForm(forms.Form):
    start = forms.IntegerField(min_value=0)
    end = forms.IntegerField(min_value=0)
    label = forms.ChoiceField(choices=[(name, name) for name in TYPES], required=False)
    revision = forms.IntegerField()


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Speaker.choices)


class DismissalForm(forms.Form):
    dismissal = forms.ChoiceField(choices=Dismissal.choices, required=False)
