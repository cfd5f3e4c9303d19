from itertools import islice
from typing import Any

import django_filters
from django.db.models import Prefetch, QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from aviation_eval.api import IdFilter, VisibleViewSet
from aviation_eval.school.access import STAFF, require_role

from ..models import Behaviour, Comment, Lesson, Observation
from ..reports.scope import ScopeForm
from ..reports.tables import REPORTS
from ..services import grading, lessons, review, signing
from ..views.reports import report_for
from . import serializers as shapes

REPORT_PAGE = 1000


class BehaviourViewSet(viewsets.ReadOnlyModelViewSet):
    queryset = Behaviour.objects.all()
    serializer_class = shapes.BehaviourSerializer
    lookup_value_regex = r"[A-Z]{3}\.[0-9]+"


class CommentFilter(django_filters.FilterSet):
    student = IdFilter("lesson__student")
    lesson = IdFilter()

    class Meta:
        model = Comment
        fields = ["status"]


class CommentViewSet(VisibleViewSet):
    queryset = Comment.objects.exclude(text="").order_by("-pk")
    serializer_class = shapes.CommentSerializer
    filterset_class = CommentFilter

    def get_queryset(self) -> QuerySet:
        comments = super().get_queryset()
        if not self.request.user.is_authenticated:  # while the schema is generated
            return comments
        observations = Observation.objects.visible_to(self.request.user).order_by("start", "pk")
        return comments.prefetch_related(Prefetch("lesson__observations", observations))

    @extend_schema(request=shapes.CommentInput)
    def create(self, request: Any) -> Response:
        require_role(request.user, *STAFF)
        comment = lessons.write_comment(request.user, **self.valid(shapes.CommentInput))
        return self.show(comment.pk, 201)

    @extend_schema(request=shapes.TextInput)
    def partial_update(self, request: Any, pk: str) -> Response:
        lesson = self.get_object().lesson
        return self.show(lessons.save_text(request.user, lesson, **self.valid(shapes.TextInput)).pk)


class LessonFilter(django_filters.FilterSet):
    student = IdFilter()
    instructor = django_filters.CharFilter("instructor__username")
    item = django_filters.CharFilter("item__code")
    cohort = django_filters.CharFilter("student__cohort__name")
    since = django_filters.DateFilter("date", "gte")
    until = django_filters.DateFilter("date", "lte")
    signed = django_filters.BooleanFilter("signed_at", "isnull", exclude=True)

    class Meta:
        model = Lesson
        fields = ["kind", "external_id", "archived"]


class LessonViewSet(VisibleViewSet):
    queryset = Lesson.objects.prefetch_related(
        "instructor", "item", "comment", "grades", "versions__signed_by", "versions__responses"
    )
    filterset_class = LessonFilter

    def get_serializer_class(self) -> type[serializers.Serializer]:
        is_student = getattr(self.request.user, "is_student", False)
        return shapes.SignedLessonSerializer if is_student else shapes.LessonSerializer

    def _change(self, service: Any, shape: type[serializers.Serializer], **more: Any) -> Response:
        lesson = self.get_object()
        service(self.request.user, lesson, **self.valid(shape), **more)
        return self.show(lesson.pk)

    @extend_schema(request=shapes.LessonInput)
    def create(self, request: Any) -> Response:
        require_role(request.user, *STAFF)
        return self.show(
            lessons.create_lesson(request.user, **self.valid(shapes.LessonInput)).pk, 201
        )

    @extend_schema(request=shapes.DetailsInput)
    def partial_update(self, request: Any, pk: str) -> Response:
        return self._change(lessons.save_details, shapes.DetailsInput)

    @extend_schema(request=shapes.TextInput)
    @action(["post"], detail=True)
    def text(self, request: Any, pk: str) -> Response:
        return self._change(lessons.save_text, shapes.TextInput)

    @extend_schema(request=shapes.GradesInput)
    @action(["post"], detail=True)
    def grades(self, request: Any, pk: str) -> Response:
        return self._change(grading.set_grades, shapes.GradesInput)

    @extend_schema(request=shapes.RevisionInput)
    @action(["post"], detail=True)
    def sign(self, request: Any, pk: str) -> Response:
        return self._change(signing.sign, shapes.RevisionInput)

    @extend_schema(request=shapes.ReasonInput)
    @action(["post"], detail=True)
    def amend(self, request: Any, pk: str) -> Response:
        return self._change(signing.amend, shapes.ReasonInput)

    @extend_schema(request=shapes.ReasonInput)
    @action(["post"], detail=True)
    def archive(self, request: Any, pk: str) -> Response:
        return self._change(signing.set_archived, shapes.ReasonInput, archived=True)

    @extend_schema(request=shapes.ResponseInput)
    @action(["post"], detail=True)
    def respond(self, request: Any, pk: str) -> Response:
        return self._change(signing.respond, shapes.ResponseInput)


class ObservationFilter(django_filters.FilterSet):
    student = IdFilter("lesson__student")
    lesson = IdFilter()
    code = django_filters.CharFilter("behaviour")

    class Meta:
        model = Observation
        fields = ["status", "sign"]


class ObservationViewSet(VisibleViewSet):
    queryset = Observation.objects.order_by("-pk")
    serializer_class = shapes.ObservationSerializer
    filterset_class = ObservationFilter

    @extend_schema(request=shapes.ObservationInput)
    def create(self, request: Any) -> Response:
        require_role(request.user, *STAFF)
        return self.show(review.add(request.user, **self.valid(shapes.ObservationInput)).pk, 201)

    @extend_schema(request=shapes.DecisionInput)
    def partial_update(self, request: Any, pk: str) -> Response:
        row = self.get_object()
        review.decide(request.user, row.lesson, row.pk, **self.valid(shapes.DecisionInput))
        return self.show(row.pk)


class PageInput(serializers.Serializer):
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)


class ReportViewSet(viewsets.ViewSet):
    lookup_field = "name"

    @extend_schema(
        parameters=[
            OpenApiParameter("name", location="path", enum=list(REPORTS)),
            *(OpenApiParameter(name) for name in ScopeForm.base_fields),
            PageInput,
        ],
        responses=OpenApiTypes.OBJECT,
    )
    def retrieve(self, request: Any, name: str) -> Response:
        """A report's rows. Filters take ids and ISO dates. `suggested=true` counts suggestions."""
        given = PageInput(data=request.query_params)
        given.is_valid(raise_exception=True)
        page = given.validated_data["page"]
        headers, rows = report_for(request.user, name, request.query_params)
        found = list(islice(rows, (page - 1) * REPORT_PAGE, page * REPORT_PAGE + 1))

        def link(number: int) -> str:
            return replace_query_param(request.build_absolute_uri(), "page", number)

        return Response(
            {
                "next": link(page + 1) if len(found) > REPORT_PAGE else None,
                "previous": link(page - 1) if page > 1 else None,
                "results": [dict(zip(headers, row, strict=True)) for row in found[:REPORT_PAGE]],
            }
        )
