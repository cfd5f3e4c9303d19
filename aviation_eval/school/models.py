"""People, who may see whom, and the audit trail."""

from datetime import datetime, timedelta
from typing import Any, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

COVER_DAYS = 7


class Role(models.TextChoices):
    ADMIN = "admin", _("Admin")
    INSTRUCTOR = "instructor", _("Instructor")
    STUDENT = "student", _("Student")


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        # Tablets capitalise the first letter of whatever is typed.
        return self.get(Q(username__iexact=username))

    def staff(self) -> models.QuerySet["User"]:
        return self.exclude(role=Role.STUDENT)


class User(AbstractBaseUser):
    username = models.CharField(
        _("username"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    name = models.CharField(_("full name"), max_length=200, blank=True)
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.INSTRUCTOR)
    is_active = models.BooleanField(_("can sign in"), default=True)

    USERNAME_FIELD = "username"
    objects = UserManager()

    class Meta:
        ordering = ["username"]
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_in_any_case",
                violation_error_message=_("That username is taken."),
            )
        ]

    def __str__(self) -> str:
        return self.name or self.username

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def is_student(self) -> bool:
        return self.role == Role.STUDENT


class Cohort(models.Model):
    name = models.CharField(_("name"), max_length=100, unique=True)
    instructors = models.ManyToManyField(User, blank=True, verbose_name=_("instructors"))

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class StudentStatus(models.TextChoices):
    ACTIVE = "active", _("Active")
    GRADUATED = "graduated", _("Graduated")
    WITHDRAWN = "withdrawn", _("Withdrawn")


class StudentQuerySet(models.QuerySet["Student"]):
    def visible_to(self, user: User) -> Self:
        if user.is_admin:
            return self.all()
        if user.is_student:
            return self.filter(account=user)
        covered = Cover.objects.filter(instructor=user, until__gt=timezone.now())
        return self.filter(
            Q(pk__in=user.assigned_students.values("pk"))
            | Q(cohort__in=user.cohort_set.values("pk"))
            | Q(pk__in=covered.values("student"))
        )


class Student(models.Model):
    number = models.CharField(_("student number"), max_length=50, unique=True)
    name = models.CharField(_("full name"), max_length=200, blank=True)
    status = models.CharField(
        _("status"), max_length=10, choices=StudentStatus, default=StudentStatus.ACTIVE
    )
    cohort = models.ForeignKey(
        Cohort, models.PROTECT, null=True, blank=True, verbose_name=_("cohort")
    )
    instructors = models.ManyToManyField(
        User, related_name="assigned_students", blank=True, verbose_name=_("instructors")
    )
    account = models.OneToOneField(
        User, models.SET_NULL, null=True, blank=True, verbose_name=_("sign-in account")
    )

    objects = StudentQuerySet.as_manager()

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return self.name or self.number

    def get_absolute_url(self) -> str:
        return reverse("student", args=[self.pk])


def of_visible_students(user: User, path: str) -> Q:
    """The filter for rows that belong, through `path`, to a student whom `user` may see."""
    return Q() if user.is_admin else Q(**{f"{path}__in": Student.objects.visible_to(user)})


def cover_end() -> datetime:
    return timezone.now() + timedelta(days=COVER_DAYS)


class Cover(models.Model):
    """A substitute's temporary access to a student."""

    instructor = models.ForeignKey(User, models.PROTECT)
    student = models.ForeignKey(Student, models.CASCADE)
    until = models.DateTimeField(default=cover_end)

    def __str__(self) -> str:
        return f"Cover {self.pk}"


class Action(models.TextChoices):
    LESSON = "lesson", _("Lesson details")
    TEXT = "text", _("Comment text")
    REVIEW = "review", _("Decision")
    UNDO = "undo", _("Undo")
    EVIDENCE = "evidence", _("Evidence edited")
    GRADE = "grade", _("Grade")
    SIGN = "sign", _("Signature")
    AMEND = "amend", _("Amendment")
    RESPOND = "respond", _("Student's response")
    RESOLVE = "resolve", _("Disagreement resolved")
    ARCHIVE = "archive", _("Archive")
    IMPORT = "import", _("Import")
    TRANSCRIPT = "transcript", _("Transcript")
    STUDENT = "student", _("Student")
    COVER = "cover", _("Cover")
    ACCOUNT = "account", _("Account")
    SETUP = "setup", _("School set-up")
    ERASE = "erase", _("Student erased")


class AuditEntry(models.Model):
    at = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(User, models.SET_NULL, null=True)
    action = models.CharField(max_length=20, choices=Action)
    # Erasing a student takes their entries along, since those quote what was written.
    student = models.ForeignKey(Student, models.CASCADE, null=True)
    lesson_id = models.BigIntegerField(null=True, db_index=True)
    before: Any = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    after: Any = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    reason = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.action} {self.pk}"
