"""Adding, covering and erasing students."""

import unicodedata
from collections.abc import Sequence

from axes.utils import reset as reset_sign_in_attempts
from django.db import IntegrityError, connection, transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from aviation_eval.errors import Forbidden, InputError, check_text

from .audit import describe
from .models import Action, AuditEntry, Cohort, Cover, Student, User

student_erased = Signal()


def plain_number(number: str) -> str:
    number = unicodedata.normalize("NFKC", number).strip()
    return check_text(number, _("The student number"), 50)


def student_numbered(number: str) -> Student:
    student = Student.objects.filter(number=plain_number(number)).first()
    if student is None:
        raise InputError(_("Unknown student: no student has the number %s.") % number)
    return student


@transaction.atomic
def create_student(
    actor: User | None,
    number: str,
    name: str = "",
    instructors: Sequence[User] = (),
    cohort: Cohort | None = None,
) -> Student:
    """A student whom an instructor adds is assigned to that instructor."""
    if actor and not actor.is_admin:
        if cohort or any(instructor != actor for instructor in instructors):
            raise Forbidden(_("Only an admin assigns students to others."))
        instructors = [actor]
    number = plain_number(number)
    check_text(name, _("The name"), 200, allow_empty=True)
    try:
        student = Student.objects.create(number=number, name=name, cohort=cohort)
    except IntegrityError as error:
        raise InputError(_("The student number %s is taken.") % number) from error
    student.instructors.set(instructors)
    after = {"number": number, "name": name, "instructors": describe(list(instructors))}
    AuditEntry.objects.create(actor=actor, action=Action.STUDENT, student=student, after=after)
    return student


@transaction.atomic
def cover(instructor: User, number: str, reason: str) -> Student:
    student = student_numbered(number)
    until = Cover.objects.create(instructor=instructor, student=student).until
    AuditEntry.objects.create(
        actor=instructor,
        action=Action.COVER,
        student=student,
        after={"until": until},
        reason=check_text(reason, _("The reason"), 1000),
    )
    return student


@transaction.atomic
def erase(admin: User, student: Student, typed_number: str) -> None:
    """Remove a student with everything written about them. Only the fact of it remains."""
    if typed_number.strip() != student.number:
        raise InputError(_("That is not this student's number. Nothing was erased."))
    account, pk = student.account, student.pk
    student.delete()
    if account and account.is_student:
        AuditEntry.objects.filter(action=Action.ACCOUNT, after__username=account.username).delete()
        reset_sign_in_attempts(username=account.username.lower())
        account.delete()
    student_erased.send(Student)
    AuditEntry.objects.create(actor=admin, action=Action.ERASE, before={"id": pk})
    transaction.on_commit(_flush_sqlite_log)


def _flush_sqlite_log() -> None:
    """The write-ahead log still holds the old pages."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
