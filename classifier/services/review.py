"""People's decisions about observations."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from aviation_eval.errors import Conflict, InputError
from aviation_eval.school.models import Action, AuditEntry, User

from ..models import Behaviour, Lesson, Observation, Phase, Source, Status
from ..selectors.key_points import KeyPoints
from .locking import audit, editing

DECISION = ("behaviour_id", "sign", "status", "phase_id", "key_point_id", "in_bulk")
Range = tuple[int, int]


def state_of(observation: Observation) -> dict[str, Any]:
    fields = ("id", *DECISION, "evidence", "decided_by_id")
    return {field: getattr(observation, field) for field in fields}


def _current(lesson: Lesson, pk: int) -> Observation:
    observation = lesson.observations.filter(pk=pk).first()
    if observation is None:
        raise Conflict(_("That suggestion changed with the text. Look at it again."))
    return observation


def _apply(
    user: User, lesson: Lesson, changes: Iterable[tuple[Observation, dict[str, Any]]]
) -> None:
    """Make one undoable step out of the changes."""
    before, after = [], []
    for observation, values in changes:
        if observation.pk and all(getattr(observation, k) == v for k, v in values.items()):
            continue
        before.append(state_of(observation) if observation.pk else None)
        stamp = {"in_bulk": False, "decided_by": user, "decided_at": timezone.now()}
        for field, value in (stamp | values).items():
            setattr(observation, field, value)
        observation.save()
        after.append(state_of(observation))
    if after:
        audit(lesson, user, Action.REVIEW, before, after)


def decide(
    user: User, lesson: Lesson, pk: int, status: str = Status.CONFIRMED, sign: str = ""
) -> None:
    """Confirm or reject an observation, with another sign if one is given."""
    with editing(lesson, user):
        observation = _current(lesson, pk)
        _apply(user, lesson, [(observation, {"status": status, "sign": sign or observation.sign})])


def confirm_confident(user: User, lesson: Lesson, shown: Sequence[int]) -> None:
    """Confirm the confident suggestions, but only those that were on the person's screen."""
    with editing(lesson, user):
        values = {"status": Status.CONFIRMED, "in_bulk": True}
        seen = lesson.observations.filter(pk__in=shown)
        _apply(user, lesson, [(row, values) for row in seen if row.is_confident])


def set_phase(user: User, lesson: Lesson, pk: int, phase: Phase | None) -> None:
    with editing(lesson, user):
        observation = _current(lesson, pk)
        place = KeyPoints([phase] if phase else []).place(observation.behaviour_id)
        _apply(user, lesson, [(observation, place)])


def add(
    user: User,
    lesson: Lesson,
    behaviour: Behaviour,
    sign: str = "",
    span: Range | None = None,
    revision: int | None = None,
    replacing: int | None = None,
) -> Observation:
    """Add a confirmed observation, rejecting the suggestion that it replaces in the same step."""
    if behaviour.retired:
        raise InputError(_("%s is retired.") % behaviour.code)
    with editing(lesson, user):
        text = lesson.comment.text
        if span and revision is not None and revision != lesson.comment.revision:
            raise Conflict(_("The text has changed. Select the evidence again."))
        if span and not (0 <= span[0] < span[1] <= len(text) and text[slice(*span)].strip()):
            raise InputError(_("The evidence must be some words of the comment."))
        start, end = span or (None, None)
        same = lesson.observations.filter(behaviour=behaviour, start=start, end=end)
        same = same.exclude(source=Source.READBACK)
        observation = (same if span else same.filter(sign=sign)).first() or Observation(
            lesson=lesson,
            behaviour=behaviour,
            source=Source.PERSON,
            start=start,
            end=end,
            evidence=text[start:end] if span else "",
            **KeyPoints.of(lesson).place(behaviour.code),
        )
        changes = [(observation, {"status": Status.CONFIRMED, "sign": sign or observation.sign})]
        if replacing and replacing != observation.pk:
            changes.append((_current(lesson, replacing), {"status": Status.REJECTED}))
        _apply(user, lesson, changes)
        return observation


def undoable(user: User, lesson: Lesson) -> AuditEntry | None:
    """The person's latest step since the last signature that is not undone yet."""
    undone = 0
    actions = [Action.REVIEW, Action.UNDO, Action.SIGN]
    for entry in AuditEntry.objects.filter(lesson_id=lesson.pk, action__in=actions):
        if entry.action == Action.SIGN or entry.actor_id != user.pk:
            break
        undone += 1 if entry.action == Action.UNDO else -1
        if undone < 0:
            return entry
    return None


def undo(user: User, lesson: Lesson) -> None:
    with editing(lesson, user):
        if not (step := undoable(user, lesson)):
            raise InputError(_("There is nothing to undo."))
        for before, after in zip(step.before, step.after, strict=True):
            rows = lesson.observations.filter(pk=after["id"])
            if before is None:
                rows.delete()
            else:
                rows.update(
                    **{field: before[field] for field in (*DECISION, "decided_by_id")},
                    decided_at=timezone.now() if before["decided_by_id"] else None,
                )
        audit(lesson, user, Action.UNDO, step.after, step.before)
