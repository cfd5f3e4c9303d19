from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from aviation_eval.api import RawText, Slug, VisibleKey
from aviation_eval.school.models import Student

from ..models import (
    Behaviour,
    Comment,
    CourseItem,
    Kind,
    Lesson,
    LessonVersion,
    Observation,
    Outcome,
    Response,
    Sign,
    Status,
)
from ..selectors.grades import grades_of


class BehaviourSerializer(serializers.ModelSerializer):
    class Meta:
        model = Behaviour
        fields = ["code", "competency", "title_en", "title_zh", "description", "retired"]


class ObservationSerializer(serializers.ModelSerializer):
    code = serializers.CharField(source="behaviour_id")

    class Meta:
        model = Observation
        fields = [
            *("id", "lesson", "code", "sign", "status", "evidence", "start", "end"),
            *("confidence", "source", "phase", "key_point", "in_bulk"),
        ]


class CommentSerializer(serializers.ModelSerializer):
    student = serializers.IntegerField(source="lesson.student_id")
    date = serializers.DateField(source="lesson.date")
    observations = ObservationSerializer(source="lesson.observations", many=True)

    class Meta:
        model = Comment
        fields = [
            "id",
            "lesson",
            "student",
            "date",
            "text",
            "revision",
            "status",
            "error",
            "observations",
        ]


class ResponseSerializer(serializers.ModelSerializer):
    class Meta:
        model = Response
        fields = ["agrees", "statement", "at", "resolution", "resolved_at"]


class ResponseInput(serializers.Serializer):
    agrees = serializers.BooleanField()
    statement = RawText(default="")
    version = serializers.IntegerField(required=False, help_text="The id of the version read.")


class VersionSerializer(serializers.ModelSerializer):
    signed_by: Any = Slug(slug_field="username", read_only=True)
    responses = ResponseSerializer(many=True)

    class Meta:
        model = LessonVersion
        fields = ["id", "at", "signed_by", "reason", "content", "responses"]


class SignedLessonSerializer(serializers.ModelSerializer):
    """All that a student sees of a lesson."""

    versions = serializers.SerializerMethodField()

    class Meta:
        model = Lesson
        fields = ["id", "student", "signed_at", "versions"]

    @extend_schema_field(VersionSerializer(many=True))
    def get_versions(self, lesson: Lesson) -> Any:
        return VersionSerializer(lesson.versions_for(self.context["request"].user), many=True).data


class LessonSerializer(SignedLessonSerializer):
    instructor: Any = Slug(slug_field="username", read_only=True)
    item: Any = Slug(slug_field="code", read_only=True)
    comment = serializers.IntegerField(source="comment.pk")
    text = serializers.CharField(source="comment.text")
    grades = serializers.SerializerMethodField()

    class Meta(SignedLessonSerializer.Meta):
        fields = [
            *SignedLessonSerializer.Meta.fields,
            *("instructor", "date", "item", "kind", "outcome", "next_note", "external_id"),
            *("comment", "text", "grades", "amending_because", "archived"),
        ]

    def get_grades(self, lesson: Lesson) -> dict[str, int | str]:
        return grades_of(lesson)


class DetailsInput(serializers.Serializer):
    date = serializers.DateField(required=False)
    item = Slug(
        slug_field="code", queryset=CourseItem.objects.all(), required=False, allow_null=True
    )
    kind = serializers.ChoiceField(Kind.choices, required=False)
    outcome = serializers.ChoiceField(Outcome.choices, required=False)
    next_note = serializers.CharField(max_length=2000, required=False, allow_blank=True)


class LessonInput(DetailsInput):
    student = VisibleKey(queryset=Student.objects.all())
    external_id = serializers.CharField(max_length=200, required=False)


class CommentInput(LessonInput):
    text = RawText()


class RevisionInput(serializers.Serializer):
    revision = serializers.IntegerField(
        required=False, help_text="Refused if it is not the latest."
    )


class TextInput(RevisionInput):
    text = RawText()


class ReasonInput(serializers.Serializer):
    reason = RawText(default="")


class GradesInput(serializers.Serializer):
    grades = serializers.DictField(
        help_text='Competency to 1–5, "not observed", or null for blank.'
    )


class DecisionInput(serializers.Serializer):
    status = serializers.ChoiceField(
        [Status.CONFIRMED.value, Status.REJECTED.value], default=Status.CONFIRMED.value
    )
    sign = serializers.ChoiceField(Sign.choices, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not self.fields.keys() & self.initial_data.keys():
            raise serializers.ValidationError("Give a status, a sign or both.")
        return attrs


class ObservationInput(RevisionInput):
    lesson = VisibleKey(queryset=Lesson.objects.all())
    code = Slug(source="behaviour", slug_field="code", queryset=Behaviour.objects.all())
    sign = serializers.ChoiceField(Sign.choices, required=False)
    start = serializers.IntegerField(required=False)
    end = serializers.IntegerField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        span = [attrs.pop(name) for name in ("start", "end") if name in attrs]
        if len(span) == 1:
            raise serializers.ValidationError("Give both start and end, or neither.")
        return attrs | {"span": tuple(span) or None}
