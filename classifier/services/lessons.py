"""Starting a lesson, and changing its details and its comment."""

import re
import zlib
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from aviation_eval.errors import Conflict, InputError, check_text
from aviation_eval.jobs.models import JobStatus, Priority
from aviation_eval.jobs.queue import enqueue
from aviation_eval.school.audit import describe
from aviation_eval.school.models import Action, AuditEntry, Student, User

from ..models import Comment, Kind, Lesson, Source, Status
from ..selectors.key_points import places_by_item
from ..selectors.students import likely_item
from .locking import audit, editing
from .review import state_of

MAX_COMMENT = 10_000
MAX_NOTE = 2000
ONE_SITTING = timedelta(minutes=10)


class StaleText(Conflict):
    pass


def _unix_lines(text: object) -> object:
    """Browsers send a line break as CRLF, but count it as one character."""
    return re.sub(r"\r\n?", "\n", text) if isinstance(text, str) else text


def check_comment(text: object) -> str:
    """The text as it is stored."""
    return check_text(_unix_lines(text), _("The comment"), MAX_COMMENT)


@transaction.atomic
def create_lesson(user: User, student: Student, **details: Any) -> Lesson:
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
) -> Comment:
    """Store the comment and queue it. `revision` is the one that the writer started from."""
    text = check_comment(text)
    with editing(lesson, user):
        comment = lesson.comment
        if text == comment.text:
            return comment
        if revision is not None and revision != comment.revision:
            raise StaleText(_("This comment was changed somewhere else, so yours was not saved."))
        _audit_text(user, lesson, text)
        _move_evidence(user, lesson, text)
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


def find_again(old: str, new: str, start: int, end: int) -> int | None:
    """Where old[start:end] stands in the edited text, if it is still there."""
    evidence = old[start:end]
    if new[:end] == old[:end]:
        return start
    if new.endswith(old[start:]):
        return len(new) - len(old) + start
    pattern = re.compile(re.escape(evidence))
    before, after = ([match.start() for match in pattern.finditer(text)] for text in (old, new))
    if start in before and len(before) == len(after):
        return after[before.index(start)]
    # With fewer copies than before, this may be the one that was deleted.
    if len(after) < len(before):
        return None
    return min(after, key=lambda place: abs(place - start), default=None)


def _move_evidence(user: User | None, lesson: Lesson, text: str) -> None:
    for observation in lesson.observations.exclude(start=None):
        start, end = observation.start or 0, observation.end or 0
        place = find_again(lesson.comment.text, text, start, end)
        if place is not None:
            if place != start:
                observation.start, observation.end = place, place + end - start
                observation.save(update_fields=["start", "end"])
            continue
        before, after = state_of(observation), None
        if observation.source == Source.MODEL:
            observation.delete()
        else:
            observation.start, observation.end, observation.evidence = None, None, ""
            observation.save()
            after = state_of(observation)
        if observation.status != Status.SUGGESTED:
            audit(lesson, user, Action.EVIDENCE_GONE, before, after)
