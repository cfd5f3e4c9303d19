from django import forms
from django.utils.translation import gettext_lazy as _

from aviation_eval.web import DateInput

from .models import Behaviour, Competency, Course, CourseItem, KeyPoint, Lesson, Phase, Sign
from .services.framework import placed


class DetailsForm(forms.ModelForm):
    class Meta:
        model = Lesson
        fields = ["date", "item", "kind", "outcome"]
        widgets = {"date": DateInput}


class RevisionForm(forms.Form):
    revision = forms.IntegerField(min_value=0)


class ResponseForm(forms.Form):
    statement = forms.CharField(required=False)
    version = forms.IntegerField(required=False)


class AddForm(RevisionForm):
    behaviour = forms.ModelChoiceField(Behaviour.objects.all(), label=_("Behaviour"))
    sign = forms.ChoiceField(choices=Sign.choices)
    start = forms.IntegerField(required=False)
    end = forms.IntegerField(required=False)
    replacing = forms.IntegerField(required=False)


class DecisionForm(forms.Form):
    observation = forms.IntegerField()
    status = forms.ChoiceField(choices=[(name, name) for name in ("confirmed", "rejected")])
    sign = forms.ChoiceField(choices=Sign.choices, required=False)


class PhaseChoiceForm(forms.Form):
    observation = forms.IntegerField()
    phase = forms.ModelChoiceField(Phase.objects.all(), required=False)


class EvidenceForm(forms.Form):
    competency = forms.ModelChoiceField(Competency.objects.all(), required=False)
    behaviour = forms.ModelChoiceField(Behaviour.objects.all(), required=False)
    key_point = forms.ModelChoiceField(KeyPoint.objects.all(), required=False)
    sign = forms.ChoiceField(choices=Sign.choices, required=False)
    alongside = forms.ModelChoiceField(Behaviour.objects.all(), required=False)


class BehaviourForm(forms.ModelForm):
    class Meta:
        model = Behaviour
        fields = ["title_en", "title_zh", "description", "retired"]
        widgets = {"description": forms.Textarea({"rows": 3})}
        help_texts = {"retired": _("Never suggested or offered again. Its history stays.")}


class NewBehaviourForm(BehaviourForm):
    class Meta(BehaviourForm.Meta):
        fields = ["code", "title_en", "title_zh", "description"]

    def clean_code(self) -> str:
        code = self.cleaned_data["code"].upper()
        if not Competency.objects.filter(code=code[:3]).exists():
            raise forms.ValidationError(_("A code starts with its competency, as FPM.8 does."))
        return code

    def save(self, commit: bool = True) -> Behaviour:
        placed(self.instance)
        return super().save(commit)


class PhaseForm(forms.ModelForm):
    class Meta:
        model = Phase
        fields = ["title_en", "title_zh", "position"]


class KeyPointForm(forms.ModelForm):
    class Meta:
        model = KeyPoint
        fields = ["title_en", "title_zh", "behaviours"]
        widgets = {"behaviours": forms.CheckboxSelectMultiple}


class CourseForm(forms.ModelForm):
    class Meta:
        model = Course
        fields = ["title_en", "title_zh"]


class CourseItemForm(forms.ModelForm):
    class Meta:
        model = CourseItem
        fields = ["code", "title_en", "title_zh", "position", "expected_grade", "phases"]
        widgets = {"phases": forms.CheckboxSelectMultiple}
