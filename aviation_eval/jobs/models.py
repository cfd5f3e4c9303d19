from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

SILENCE = timedelta(seconds=15)


class JobStatus(models.TextChoices):
    PENDING = "pending", _("Pending")
    READY = "ready", _("Ready")
    FAILED = "failed", _("Failed")


class Priority(models.IntegerChoices):
    WAITING = 0  # someone is at a screen
    BULK = 1


class Job(models.Model):
    """A row that a worker has to process. Saving the row and queueing it are one commit."""

    status = models.CharField(max_length=8, choices=JobStatus, default=JobStatus.PENDING)
    revision = models.PositiveIntegerField(default=1)
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    leased_to = models.CharField(max_length=120, blank=True)
    leased_until = models.DateTimeField(null=True, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["status", "priority", "id"], name="%(class)s_queue")]

    @property
    def is_pending(self) -> bool:
        return self.status == JobStatus.PENDING


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gte=timezone.now() - SILENCE)


class Worker(models.Model):
    name = models.CharField(max_length=120, unique=True)
    seen_at = models.DateTimeField()
    device = models.CharField(max_length=20, blank=True)
    download_percent = models.PositiveSmallIntegerField(null=True)
    problem = models.TextField(blank=True)

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


class ModelVersion(models.Model):
    """An adapter and a head. They are in the database so that workers need no shared disk."""

    kind = models.CharField(max_length=20)
    digest = models.CharField(max_length=64)
    config = models.JSONField()
    is_starter = models.BooleanField(default=False)
    is_active = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    weights = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["kind", "digest"], name="model_stored_once"),
            models.UniqueConstraint(
                fields=["kind"], condition=Q(is_active=True), name="one_active_model"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.digest[:8]}"
