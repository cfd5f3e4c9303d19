from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aviation_eval.api import Slug, VisibleViewSet

from . import students
from .access import STAFF, require_role
from .models import Cohort, Student, User


class StudentSerializer(serializers.ModelSerializer):
    instructors = Slug(
        slug_field="username", queryset=User.objects.staff(), many=True, required=False
    )
    cohort = Slug(slug_field="name", queryset=Cohort.objects.all(), allow_null=True, required=False)

    class Meta:
        model = Student
        fields = ["id", "number", "name", "status", "cohort", "instructors"]
        read_only_fields = ["status"]


class StudentViewSet(VisibleViewSet):
    queryset = Student.objects.select_related("cohort").prefetch_related("instructors")
    serializer_class = StudentSerializer
    filterset_fields = ["number", "status"]

    def create(self, request: Request, **kwargs: Any) -> Response:
        require_role(self.request.user, *STAFF)
        student = students.create_student(self.request.user, **self.valid(StudentSerializer))
        return self.show(student.pk, 201)
