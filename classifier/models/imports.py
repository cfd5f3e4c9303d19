from typing import Any

from django.db import models
from django.utils import timezone

from aviation_eval.jobs.models import Job
from aviation_eval.school.models import User


class Import(Job):
    """An uploaded file. It is a preview until it is started, and its bytes go when it is done."""

    name = models.CharField(max_length=255)
    uploaded_by = models.ForeignKey(User, models.PROTECT)
    at = models.DateTimeField(default=timezone.now)
    options: Any = models.JSONField(null=True)
    rows_checked = models.PositiveIntegerField(default=0)
    rows = models.PositiveIntegerField(default=0)
    result: Any = models.JSONField(null=True)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.name
