"""Keeping observations with their words while the comment is edited."""

import re

from aviation_eval.school.models import Action, AuditEntry, User

from ..models import Lesson, Observation, Source, Status
from .locking import audit
from .review import state_of


def follow_edit(user: User | None, lesson: Lesson, text: str) -> None:
    """Call it before `text` replaces the comment."""
    _move(user, lesson, text)
    _bring_back(user, lesson, text)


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


def _move(user: User | None, lesson: Lesson, text: str) -> None:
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
            audit(lesson, user, Action.EVIDENCE, before, after)


def _bring_back(user: User | None, lesson: Lesson, text: str) -> None:
    """The page saves between a cut and its paste, so decisions return when their words do."""
    entries = AuditEntry.objects.filter(lesson_id=lesson.pk, action=Action.EVIDENCE)
    for entry in entries.filter(at__gt=lesson.signed_at) if lesson.signed_at else entries:
        state = entry.before or {}
        words = state.get("evidence")
        if not words or words not in text or words in lesson.comment.text:
            continue
        current = lesson.observations.filter(pk=state["id"]).first()
        was_deleted = entry.after is None
        if current.start is not None if current else not was_deleted:
            continue
        before = current and state_of(current)
        row = current or Observation(
            lesson=lesson, source=Source.MODEL, decided_at=entry.at, **state
        )
        row.evidence, row.start, row.end = words, text.index(words), text.index(words) + len(words)
        row.save()
        audit(lesson, user, Action.EVIDENCE, before, state_of(row))
