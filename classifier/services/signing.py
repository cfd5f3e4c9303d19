"""Signing, amending and archiving a lesson, and the student's say in it."""

from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from aviation_eval.errors import Conflict, Forbidden, InputError, check_text
from aviation_eval.school.models import Action, User

from ..models import Lesson, LessonVersion, Response
from ..selectors.record import content_of, digest_of
from .locking import audit, editing, locked, require_author

MAX_STATEMENT = 5000


def keep_version(lesson: Lesson, signer: User | None, reason: str = "") -> LessonVersion:
    return lesson.versions.create(content=content_of(lesson), signed_by=signer, reason=reason)


def sign(user: User, lesson: Lesson, revision: int | None = None, digest: str = "") -> None:
    """`revision` is of the text that the signer saw, and `digest` of all that they saw."""
    with locked(lesson):
        require_author(lesson, user)
        if lesson.signed_at and not lesson.amending_because:
            return  # a second tap
        if revision not in (None, lesson.comment.revision) or digest not in ("", digest_of(lesson)):
            raise Conflict(_("The lesson has changed since you read it. Reload, then sign."))
        with editing(lesson, user):
            if not lesson.comment.text.strip() and not lesson.grades.exists():
                raise InputError(_("The comment is empty. Write one, or give a grade, then sign."))
            if not lesson.instructor and not user.is_admin:
                lesson.instructor = user
            seal(user, lesson)


def seal(signer: User | None, lesson: Lesson) -> None:
    """Freeze a lesson that the caller has locked."""
    previous = lesson.versions.last()
    version = keep_version(lesson, signer, lesson.amending_because)
    lesson.signed_at, lesson.amending_because = version.at, ""
    lesson.save()
    audit(lesson, signer, Action.SIGN, previous and previous.content, version.content)


def amend(user: User | None, lesson: Lesson, reason: str) -> None:
    """Open a signed lesson again. Its signed version stands until the next signature."""
    check_text(reason, _("The reason"), MAX_STATEMENT)
    with locked(lesson):
        require_author(lesson, user)
        if lesson.signed_at is None or lesson.archived:
            raise Conflict(_("Only a signed lesson that is not archived can be amended."))
        if not lesson.amending_because:
            lesson.amending_because = reason
            lesson.save()
            audit(lesson, user, Action.AMEND, reason=reason)


def set_archived(user: User, lesson: Lesson, archived: bool, reason: str = "") -> None:
    with locked(lesson):
        require_author(lesson, user)
        check_text(reason, _("The reason"), MAX_STATEMENT, allow_empty=not lesson.signed_at)
        if lesson.archived != archived:
            lesson.archived = archived
            lesson.save()
            before, after = {"archived": not archived}, {"archived": archived}
            audit(lesson, user, Action.ARCHIVE, before, after, reason)


def respond(
    user: User, lesson: Lesson, agrees: bool, statement: str = "", version: int | None = None
) -> None:
    if lesson.student.account_id != user.pk:
        raise Forbidden(_("Only the student can respond to a lesson."))
    check_text(statement, _("The statement"), MAX_STATEMENT, allow_empty=agrees)
    with locked(lesson):
        values: dict[str, Any] = {"agrees": agrees, "statement": statement}
        latest = lesson.versions.latest("pk")
        # A disagreement is kept even then: it must not be lost, and it names its own version.
        if version not in (None, latest.pk) and agrees:
            raise Conflict(_("The lesson was amended since you opened it. Read it again."))
        read = lesson.versions.filter(pk=version or latest.pk).first() or latest
        if read.responses.get_or_create(**values)[1]:
            audit(lesson, user, Action.RESPOND, after=values)


def resolve(admin: User, response: Response, resolution: str) -> None:
    check_text(resolution, _("The resolution"), MAX_STATEMENT)
    lesson = response.version.lesson
    with locked(lesson):
        response.refresh_from_db()
        if not response.is_open:
            raise Conflict(_("This disagreement is resolved already."))
        response.resolution, response.resolved_by = resolution, admin
        response.resolved_at = timezone.now()
        response.save()
        audit(lesson, admin, Action.RESOLVE, reason=resolution)
