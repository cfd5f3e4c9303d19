from typing import Any

import django_filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response

from aviation_eval.api import IdFilter, RawText, VisibleKey, VisibleViewSet
from aviation_eval.school.access import STAFF, require_role
from aviation_eval.school.models import Student
from classifier.models import Lesson

from .files.reading import read_pasted
from .models import Exchange, Finding, Keyword, Profile, Transcript, Transmission
from .services import transcripts


class SpanSerializer(serializers.ModelSerializer):
    class Meta:
        model = Keyword
        fields = ["start", "end", "label"]


class TransmissionSerializer(serializers.ModelSerializer):
    spans = SpanSerializer(source="keywords", many=True)

    class Meta:
        model = Transmission
        fields = ["id", "text", "time", "speaker", "role", "callsign", "spans", "commands"]


class FindingSerializer(serializers.ModelSerializer):
    status = serializers.CharField()

    class Meta:
        model = Finding
        fields = [
            *("kind", "item", "expected", "heard", "instruction_span", "readback_span"),
            *("status", "dismissal", "observation"),
        ]


class ExchangeSerializer(serializers.ModelSerializer):
    findings = FindingSerializer(many=True)

    class Meta:
        model = Exchange
        fields = ["instruction", "readback", "callsign", "by_student", "verdict", "findings"]


class TranscriptSerializer(serializers.ModelSerializer):
    student = serializers.IntegerField(source="lesson.student_id", allow_null=True)
    transmissions = TransmissionSerializer(many=True)
    exchanges = ExchangeSerializer(many=True)

    class Meta:
        model = Transcript
        fields = [
            *("id", "title", "status", "error", "student", "lesson", "callsign", "profile"),
            *("archived", "transmissions", "exchanges"),
        ]


class TranscriptInput(serializers.Serializer):
    text = RawText()
    title = serializers.CharField(required=False, allow_blank=True, max_length=200)
    student = VisibleKey(queryset=Student.objects.all(), required=False, allow_null=True)
    lesson = VisibleKey(queryset=Lesson.objects.all(), required=False, allow_null=True)
    callsign = serializers.CharField(required=False, allow_blank=True, max_length=60)
    profile = serializers.ChoiceField(Profile.choices, required=False)


class TranscriptFilter(django_filters.FilterSet):
    student = IdFilter("lesson__student")
    lesson = IdFilter()


class TranscriptViewSet(VisibleViewSet):
    queryset = (
        Transcript.objects.select_related("lesson")
        .prefetch_related("transmissions__keywords", "exchanges__findings__observation")
        .order_by("-pk")
    )
    serializer_class = TranscriptSerializer
    filterset_class = TranscriptFilter

    @extend_schema(request=TranscriptInput)
    def create(self, request: Any) -> Response:
        require_role(request.user, *STAFF)
        given = self.valid(TranscriptInput)
        lines = read_pasted(given.pop("text"))
        return self.show(transcripts.create(request.user, lines, **given).pk, 201)
