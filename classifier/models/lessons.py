"""A lesson, its comment, its signed versions and the student's responses."""

from itertools import dropwhile
from typing import Any, Self

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from aviation_eval.jobs.models import Job
from aviation_eval.school.models import Student, User, of_visible_students

from .framework import CourseItem


class Kind(models.TextChoices):
    DUAL = "dual", _("Dual")
    SOLO = "solo", _("Solo")
    SIMULATOR = "simulator", _("Simulator")
    CHECK = "check", _("Check")


class Outcome(models.TextChoices):
    COMPLETE = "complete", _("Complete")
    REPEAT = "repeat", _("To repeat")
    INCOMPLETE = "incomplete", _("Not finished")


class LessonQuerySet(models.QuerySet["Lesson"]):
    def visible_to(self, user: User) -> Self:
        lessons = self.filter(of_visible_students(user, "student"))
        return (
            lessons.filter(archived=False).exclude(signed_at=None) if user.is_student else lessons
        )

    def current(self) -> Self:
        return self.filter(archived=False)

    def written(self) -> Self:
        """Without the blank drafts that a stray tap leaves."""
        return self.current().exclude(signed_at=None, comment__text="")

    def awaiting_signature(self) -> Self:
        return self.current().filter(Q(signed_at=None, imported=False) | ~Q(amending_because=""))

    def open(self) -> Self:
        return self.current().filter(Q(signed_at=None) | ~Q(amending_because=""))


class Lesson(models.Model):
    student = models.ForeignKey(Student, models.CASCADE, related_name="lessons", db_index=False)
    instructor = models.ForeignKey(User, models.PROTECT, null=True, related_name="lessons")
    date = models.DateField(_("date"), default=timezone.localdate, db_index=True)
    item = models.ForeignKey(
        CourseItem, models.PROTECT, null=True, blank=True, verbose_name=_("course item")
    )
    kind = models.CharField(_("kind"), max_length=10, choices=Kind, blank=True)
    outcome = models.CharField(_("outcome"), max_length=10, choices=Outcome, blank=True)
    next_note = models.TextField(_("note for the next lesson"), blank=True, max_length=2000)
    external_id = models.CharField(max_length=200, blank=True)
    imported = models.BooleanField(default=False)
    # Digests of the imported row: they know it again, and tell which of its cells have changed.
    import_digest = models.CharField(max_length=200, blank=True)
    signed_at = models.DateTimeField(null=True, blank=True)
    amending_because = models.TextField(blank=True)  # set while a signed lesson is open again
    archived = models.BooleanField(default=False)

    objects = LessonQuerySet.as_manager()

    class Meta:
        ordering = ["-date", "-pk"]
        indexes = [models.Index(fields=["student", "date"], name="lessons_of_student")]
        constraints = [
            models.UniqueConstraint(
                fields=["external_id"], condition=~Q(external_id=""), name="external_id_once"
            )
        ]

    def __str__(self) -> str:
        return f"Lesson {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("lesson", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return not self.archived and (self.signed_at is None or bool(self.amending_because))

    def is_writable_by(self, user: User) -> bool:
        """Its author and admins. Unsigned history with no author is any instructor's to review."""
        is_nobodys = self.instructor_id is None and self.signed_at is None and not user.is_student
        return user.is_admin or user.pk == self.instructor_id or is_nobodys

    def versions_for(self, user: User) -> list["LessonVersion"]:
        """What an import recorded before the first signature is not the student's to see."""
        return list(
            dropwhile(lambda x: user.is_student and not x.signed_by_id, self.versions.all())
        )


class LessonPartQuerySet(models.QuerySet):
    def visible_to(self, user: User) -> Self:
        parts = self.filter(of_visible_students(user, "lesson__student"))
        if user.is_student:
            # An amendment in progress is not the student's to see until it is signed.
            return parts.filter(
                lesson__in=Lesson.objects.visible_to(user).filter(amending_because="")
            )
        return parts


class Comment(Job):
    """Every lesson has one, empty at first. Its row is the lock for the whole lesson."""

    lesson = models.OneToOneField(Lesson, models.CASCADE, related_name="comment")
    text = models.TextField(blank=True)

    objects = LessonPartQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Comment {self.pk}"


class LessonVersion(models.Model):
    """The lesson as it stood when it was signed, or when an import replaced it. Never changed."""

    lesson = models.ForeignKey(Lesson, models.CASCADE, related_name="versions")
    content: Any = models.JSONField(encoder=DjangoJSONEncoder)
    signed_by = models.ForeignKey(User, models.PROTECT, null=True)
    at = models.DateTimeField(default=timezone.now)
    reason = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Version {self.pk}"


class Response(models.Model):
    """A student's acknowledgement of a signed version, or their disagreement with it."""

    version = models.ForeignKey(LessonVersion, models.CASCADE, related_name="responses")
    agrees = models.BooleanField()
    statement = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)
    resolution = models.TextField(blank=True)
    resolved_by = models.ForeignKey(User, models.PROTECT, null=True)
    resolved_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Response {self.pk}"

    @property
    def is_open(self) -> bool:
        return not self.agrees and self.resolved_at is None
