"""What the API's views have in common."""

from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet
from rest_framework import mixins, serializers, viewsets
from rest_framework.response import Response
from rest_framework.views import exception_handler

from .errors import InputError, check_text


def handle_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        return Response({"detail": str(error)}, error.status)
    return exception_handler(error, context)


class VisibleViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    """Lists and shows the rows of `queryset` that the caller may see."""

    queryset: Any
    request: Any
    lookup_value_regex = "[0-9]{1,18}"

    def get_queryset(self) -> QuerySet:
        if getattr(self, "swagger_fake_view", False):
            return self.queryset.none()
        return self.queryset.visible_to(self.request.user)

    def valid(self, serializer: type[serializers.Serializer], *, partial: bool = False) -> Any:
        given = serializer(
            data=self.request.data, partial=partial, context=self.get_serializer_context()
        )
        given.is_valid(raise_exception=True)
        return given.validated_data

    def show(self, pk: int, status: int = 200) -> Response:
        return Response(self.get_serializer(self.get_queryset().get(pk=pk)).data, status)


class VisibleKey(serializers.PrimaryKeyRelatedField):
    """A reference to a row that the caller may see."""

    default_error_messages = {"does_not_exist": "Unknown {name}: {pk_value}."}

    def __init__(self, **options: Any) -> None:
        super().__init__(pk_field=serializers.IntegerField(), **options)

    def get_queryset(self) -> QuerySet:
        rows: Any = self.queryset
        return rows.visible_to(self.context["request"].user)

    def fail(self, key: str, **details: Any) -> Any:
        super().fail(key, name=self.field_name, **details)


class Slug(serializers.SlugRelatedField):
    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(check_text(data, self.slug_field or "", 200))


class RawText(serializers.CharField):
    """Text exactly as sent. The services check it, so that every door gives the same message."""

    def __init__(self, **options: Any) -> None:
        super().__init__(trim_whitespace=False, allow_blank=True, **options)
        self.validators = []


class IdFilter(django_filters.NumberFilter):
    field_class = forms.IntegerField

    def __init__(self, field_name: str | None = None) -> None:
        super().__init__(field_name, min_value=0, max_value=2**62)
