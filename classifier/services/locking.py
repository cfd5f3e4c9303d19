"""The way into every change to a lesson."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from aviation_eval.errors import Conflict, Forbidden
from aviation_eval.school.models import Action, AuditEntry, User

from ..models import Comment, Lesson


@contextmanager
def locked(lesson: Lesson) -> Iterator[None]:
    """Hold the lesson against workers and other people, and bring it up to date."""
    with transaction.atomic():
        comment = Comment.objects.select_for_update().get(lesson=lesson)
        lesson.refresh_from_db()
        lesson.comment = comment
        yield


def require_author(lesson: Lesson, user: User | None) -> None:
    """A command on the server has no user, and may do what an admin may."""
    if user and not lesson.is_writable_by(user):
        raise Forbidden(_("Only the lesson's author or an admin can change it."))


@contextmanager
def editing(lesson: Lesson, user: User | None) -> Iterator[None]:
    with locked(lesson):
        require_author(lesson, user)
        if lesson.archived:
            raise Conflict(_("This lesson is archived."))
        if not lesson.is_open:
            raise Conflict(_("This lesson is signed. To change it, amend it with a reason."))
        yield


def audit(
    lesson: Lesson,
    actor: User | None,
    action: Action,
    before: Any = None,
    after: Any = None,
    reason: str = "",
) -> None:
    AuditEntry.objects.create(
        actor=actor,
        action=action,
        student_id=lesson.student_id,
        lesson_id=lesson.pk,
        before=before,
        after=after,
        reason=reason,
    )
