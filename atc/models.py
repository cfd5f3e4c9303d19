from itertools import pairwise
from typing import Any, Self

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from aviation_eval.jobs.models import Job, ModelVersion
from aviation_eval.ml.markup import Span
from aviation_eval.school.models import User, of_visible_students
from classifier.models import Lesson, Observation, Status

from .item_names import ITEM_NAMES
from .ml.spans import TYPES

LINES_A_PAGE = 100


class Profile(models.TextChoices):
    ICAO = "icao", "ICAO"
    FAA = "faa", "FAA"


class TranscriptQuerySet(models.QuerySet["Transcript"]):
    def visible_to(self, user: User) -> Self:
        if user.is_student:
            return self.none()
        if user.is_admin:
            return self.all()
        return self.filter(
            of_visible_students(user, "lesson__student") | Q(lesson=None, owner=user)
        )


class Transcript(Job):
    title = models.CharField(max_length=200, blank=True)
    owner = models.ForeignKey(User, models.PROTECT)
    created_at = models.DateTimeField(default=timezone.now)
    lesson = models.ForeignKey(Lesson, models.CASCADE, null=True, related_name="transcripts")
    callsign = models.CharField(max_length=60, blank=True)  # the student's, as typed
    profile = models.CharField(max_length=4, choices=Profile)
    archived = models.BooleanField(default=False)
    model_version = models.ForeignKey(ModelVersion, models.PROTECT, null=True)

    objects = TranscriptQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title or _("Transcript %s") % self.pk

    def get_absolute_url(self) -> str:
        return reverse("transcript", args=[self.pk])

    def is_writable_by(self, user: User) -> bool:
        return user.is_admin or user.pk == self.owner_id


class Tagger(models.TextChoices):
    MODEL = "model"
    PERSON = "person"
    FILE = "file"


class Speaker(models.TextChoices):
    CONTROLLER = "controller", _("Controller")
    PILOT = "pilot", _("Pilot")


class Transmission(models.Model):
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="transmissions")
    position = models.PositiveIntegerField()
    text = models.TextField()
    time = models.CharField(max_length=40, blank=True)
    speaker = models.CharField(max_length=60, blank=True)
    stated_role = models.CharField(max_length=10, choices=Speaker, blank=True)
    guessed_role = models.CharField(max_length=10, choices=Speaker, blank=True)
    tagged_by = models.CharField(max_length=6, choices=Tagger, default=Tagger.MODEL)
    # These follow from the keywords and the conversation.
    role = models.CharField(max_length=10, choices=Speaker, blank=True)
    callsign = models.TextField(blank=True)
    commands: Any = models.JSONField(default=list)
    summary = models.TextField(blank=True)  # the commands in words, for search

    class Meta:
        ordering = ["transcript_id", "position"]
        constraints = [models.UniqueConstraint(fields=["transcript", "position"], name="one_line")]

    def __str__(self) -> str:
        return f"Transmission {self.pk}"

    def get_absolute_url(self) -> str:
        page = self.position // LINES_A_PAGE + 1
        return (
            f"{reverse('transcript', args=[self.transcript_id])}?page={page}#line-{self.position}"
        )

    @property
    def spans(self) -> list[Span]:
        return [Span(keyword.start, keyword.end, keyword.label) for keyword in self.keywords.all()]


class Keyword(models.Model):
    transmission = models.ForeignKey(Transmission, models.CASCADE, related_name="keywords")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    label = models.CharField(max_length=8, choices=[(name, name) for name in TYPES])
    text = models.TextField()

    class Meta:
        ordering = ["start"]
        constraints = [
            models.CheckConstraint(condition=Q(start__lt=F("end")), name="keyword_range")
        ]

    def __str__(self) -> str:
        return f"{self.label} {self.pk}"


class Verdict(models.TextChoices):
    CORRECT = "correct", _("Readback correct")
    ERROR = "error", _("Readback error")
    UNSURE = "unsure", _("Cannot tell")


class Exchange(models.Model):
    """An instruction that needs a readback, and the readback if one was found."""

    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="exchanges")
    instruction = models.ForeignKey(Transmission, models.CASCADE, related_name="+")
    readback = models.ForeignKey(Transmission, models.CASCADE, null=True, related_name="+")
    callsign = models.TextField(blank=True)
    by_student = models.BooleanField(default=False)
    verdict = models.CharField(max_length=8, choices=Verdict)
    items: Any = models.JSONField()  # what had to be read back

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Exchange {self.pk}"

    @property
    def quoted(self) -> list[tuple[str, bool]]:
        """The instruction in pieces, each with whether the readback differs from it."""
        text = self.instruction.text
        marked = [x.instruction_span for x in self.findings.all() if x.instruction_span]
        cuts = sorted({0, len(text), *(edge for span in marked for edge in span)})
        return [
            (text[a:b], any(start <= a < end for start, end in marked)) for a, b in pairwise(cuts)
        ]


class FindingKind(models.TextChoices):
    WRONG_VALUE = "wrong_value", _("Wrong value")
    MISSING = "missing", _("Not read back")
    WRONG_CALLSIGN = "wrong_callsign", _("Wrong callsign")
    UNREADABLE = "unreadable", _("Could not be read")


class Dismissal(models.TextChoices):
    INSTRUCTOR = "instructor", _("Instructor spoke")
    TRANSCRIPTION = "transcription", _("Transcription error")


class Finding(models.Model):
    exchange = models.ForeignKey(Exchange, models.CASCADE, related_name="findings")
    kind = models.CharField(max_length=20, choices=FindingKind)
    item = models.CharField(max_length=30)
    expected = models.TextField(blank=True)
    heard = models.TextField(blank=True)
    instruction_span: Any = models.JSONField(null=True)
    readback_span: Any = models.JSONField(null=True)
    observation = models.OneToOneField(Observation, models.SET_NULL, null=True)
    dismissal = models.CharField(max_length=15, choices=Dismissal, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Finding {self.pk}"

    @property
    def item_name(self) -> object:
        return ITEM_NAMES[self.item]

    @property
    def status(self) -> str:
        """Its observation's, so that the lesson and the transcript never disagree."""
        if self.observation:
            return self.observation.status
        return Status.REJECTED if self.dismissal else Status.SUGGESTED


class Airline(models.Model):
    """A radio name that the school added to the built-in table."""

    icao = models.CharField(max_length=3)
    name = models.CharField(max_length=100, unique=True)

    def __str__(self) -> str:
        return f"{self.icao} {self.name}"
