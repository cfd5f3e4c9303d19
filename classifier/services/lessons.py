"""Starting a lesson, and changing its details and its comment."""

import re
import zlib
from datetime import date, timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from aviation_eval.errors import Conflict, InputError, check_text
from aviation_eval.jobs.models import JobStatus, Priority
from aviation_eval.jobs.queue import enqueue
from aviation_eval.school.audit import describe
from aviation_eval.school.models import Action, AuditEntry, Student, User

from ..models import Comment, Kind, Lesson
from ..selectors.key_points import places_by_item
from ..selectors.students import likely_item
from .evidence import follow_edit
from .locking import audit, editing

MAX_COMMENT = 10_000
MAX_NOTE = 2000
ONE_SITTING = timedelta(minutes=10)


class StaleText(Conflict):
    pass


def _unix_lines(text: object) -> object:
    """Browsers send a line break as CRLF, but count it as one character."""
    return re.sub(r"\r\n?", "\n", text) if isinstance(text, str) else text


def check_comment(text: object, *, allow_empty: bool = False) -> str:
    """The text as it is stored."""
    return check_text(_unix_lines(text), _("The comment"), MAX_COMMENT, allow_empty=allow_empty)


def check_date(day: date) -> date:
    if not date(1950, 1, 1) <= day <= timezone.localdate() + timedelta(days=366):
        raise InputError(_("%s is not a likely date for a lesson.") % day.isoformat())
    return day


@transaction.atomic
def create_lesson(user: User, student: Student, **details: Any) -> Lesson:
    check_date(details.get("date") or timezone.localdate())
    try:
        lesson = Lesson.objects.create(student=student, instructor=user, **details)
    except IntegrityError as error:
        raise InputError(_("A lesson with this external_id exists already.")) from error
    Comment.objects.create(lesson=lesson, status=JobStatus.READY, revision=0)
    after = {field: describe(getattr(lesson, field)) for field in ["date", *details]}
    audit(lesson, user, Action.LESSON, after=after)
    return lesson


@transaction.atomic
def start_lesson(user: User, student: Student) -> Lesson:
    """A draft for today. While it is still blank, asking again gives the same one."""
    Student.objects.select_for_update().get(pk=student.pk)
    blank = user.lessons.awaiting_signature().filter(
        student=student, date=timezone.localdate(), comment__text="", grades=None, observations=None
    )
    return blank.first() or create_lesson(user, student, kind=Kind.DUAL, item=likely_item(student))


@transaction.atomic
def write_comment(
    user: User, student: Student, text: str, priority: int = Priority.WAITING, **details: Any
) -> Comment:
    check_comment(text)
    return save_text(user, create_lesson(user, student, **details), text, priority=priority)


def save_details(user: User | None, lesson: Lesson, **details: Any) -> None:
    check_date(details.get("date") or lesson.date)
    with editing(lesson, user):
        changed = {name: value for name, value in details.items() if getattr(lesson, name) != value}
        if not changed:
            return
        before = {name: describe(getattr(lesson, name)) for name in changed}
        old_item = lesson.item_id
        for name, value in changed.items():
            setattr(lesson, name, value)
        lesson.save()
        if lesson.item_id != old_item:
            _follow_item(lesson, old_item)
        audit(lesson, user, Action.LESSON, before, {k: describe(v) for k, v in changed.items()})


def _follow_item(lesson: Lesson, old_item: int | None) -> None:
    """Move observations to the new item's key points, except those that a person placed."""
    places = places_by_item([old_item, lesson.item_id])
    for code in set(lesson.observations.values_list("behaviour", flat=True)):
        automatic = lesson.observations.filter(behaviour=code, **places[old_item].place(code))
        automatic.update(**places[lesson.item_id].place(code))


def save_text(
    user: User | None,
    lesson: Lesson,
    text: str,
    revision: int | None = None,
    priority: int = Priority.WAITING,
    allow_empty: bool = False,
) -> Comment:
    """Store the comment and queue it. `revision` is the one that the writer started from."""
    text = check_comment(text, allow_empty=allow_empty)
    with editing(lesson, user):
        comment = lesson.comment
        if text == comment.text:
            return comment
        if revision is not None and revision != comment.revision:
            raise StaleText(_("This comment was changed somewhere else, so yours was not saved."))
        _audit_text(user, lesson, text)
        follow_edit(user, lesson, text)
        comment.text = text
        enqueue(comment, priority)
        return comment


def note_revision(note: str) -> int:
    return zlib.crc32(note.encode())


def save_note(user: User, lesson: Lesson, text: str, revision: int) -> None:
    text = check_text(_unix_lines(text), _("The note"), MAX_NOTE, allow_empty=True)
    with editing(lesson, user):
        if text != lesson.next_note and revision != note_revision(lesson.next_note):
            raise StaleText(_("This note was changed somewhere else, so yours was not saved."))
        save_details(user, lesson, next_note=text)


def retry(lesson: Lesson) -> None:
    with transaction.atomic():
        for comment in Comment.objects.select_for_update().filter(
            lesson=lesson, status=JobStatus.FAILED
        ):
            enqueue(comment, revised=False)


def _audit_text(user: User | None, lesson: Lesson, text: str) -> None:
    """The page saves at every pause in typing; one sitting makes one entry."""
    last = AuditEntry.objects.filter(lesson_id=lesson.pk).first()
    recent = timezone.now() - ONE_SITTING
    if last and (last.action, last.actor) == (Action.TEXT, user) and last.at > recent:
        last.after = text
        last.save(update_fields=["after"])
    else:
        audit(lesson, user, Action.TEXT, lesson.comment.text, text)
