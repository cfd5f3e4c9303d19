"""What the model suggested and what people decided."""

from typing import Any, Self

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from aviation_eval.jobs.models import ModelVersion
from aviation_eval.school.models import User

from .framework import Behaviour, Competency, KeyPoint, Phase
from .lessons import Comment, Lesson, LessonPartQuerySet

CONFIDENT = 0.7


class Sign(models.TextChoices):
    STRENGTH = "+", _("Strength")
    FAULT = "-", _("Needs work")


class Status(models.TextChoices):
    SUGGESTED = "suggested", _("Suggested")
    CONFIRMED = "confirmed", _("Confirmed")
    REJECTED = "rejected", _("Rejected")


class Source(models.TextChoices):
    MODEL = "model", _("Model")
    PERSON = "person", _("Added by hand")
    IMPORT = "import", _("Imported")
    READBACK = "readback", _("Readback")


class Prediction(models.Model):
    """The model's answer for one revision of a comment. Never changed."""

    comment = models.ForeignKey(Comment, models.CASCADE, related_name="predictions")
    revision = models.PositiveIntegerField()
    model_version = models.ForeignKey(ModelVersion, models.PROTECT)
    # Lists of [code, sign, confidence, start, end].
    labels: Any = models.JSONField()
    runners_up: Any = models.JSONField()
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Prediction {self.pk}"


class ObservationQuerySet(LessonPartQuerySet):
    def visible_to(self, user: User) -> Self:
        visible = super().visible_to(user)
        return visible.filter(status=Status.CONFIRMED) if user.is_student else visible


class Observation(models.Model):
    lesson = models.ForeignKey(Lesson, models.CASCADE, related_name="observations", db_index=False)
    behaviour = models.ForeignKey(Behaviour, models.PROTECT, db_index=False)
    sign = models.CharField(max_length=1, choices=Sign, blank=True)
    status = models.CharField(max_length=10, choices=Status)
    source = models.CharField(max_length=10, choices=Source)
    # A clause of the comment has offsets as well as its words; a readback finding has only words.
    evidence = models.TextField(blank=True)
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    confidence = models.FloatField(null=True)
    prediction = models.ForeignKey(Prediction, models.RESTRICT, null=True)
    phase = models.ForeignKey(Phase, models.PROTECT, null=True, db_index=False)
    key_point = models.ForeignKey(KeyPoint, models.PROTECT, null=True, db_index=False)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, db_index=False)
    decided_at = models.DateTimeField(null=True)
    in_bulk = models.BooleanField(default=False)

    objects = ObservationQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["lesson", "status", "behaviour", "sign"], name="lesson_evidence"),
            models.Index(
                fields=["confidence", "lesson"], condition=Q(status="suggested"), name="doubtful"
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(start=None, end=None)
                | Q(start__isnull=False, end__isnull=False, start__lt=F("end")),
                name="evidence_range",
            ),
            models.CheckConstraint(
                condition=~Q(status="suggested") | (~Q(sign="") & ~Q(evidence="")),
                name="suggestion_has_sign_and_evidence",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.behaviour_id}{self.sign}"

    @property
    def is_confident(self) -> bool:
        return self.status == Status.SUGGESTED and (self.confidence or 0) >= CONFIDENT


class Grade(models.Model):
    """No row means blank. A row with no value means "not observed"."""

    lesson = models.ForeignKey(Lesson, models.CASCADE, related_name="grades", db_index=False)
    competency = models.ForeignKey(Competency, models.PROTECT, db_index=False)
    value = models.PositiveSmallIntegerField(null=True)

    objects = LessonPartQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["lesson", "competency"], name="one_grade"),
            models.CheckConstraint(condition=Q(value__range=(1, 5)), name="grade_from_1_to_5"),
        ]

    def __str__(self) -> str:
        return f"{self.competency_id} {self.value}"
