"""A lesson's observations, arranged for review, and the queue of lessons that wait for it."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import Exists, Min, OuterRef, Q, QuerySet

from aviation_eval.school.models import User

from ..models import Behaviour, Lesson, Observation, Status
from .key_points import KeyPoints


@dataclass
class Evidence:
    """One clause or finding, with what it shows."""

    text: str
    start: int | None
    end: int | None
    observations: list[Observation] = field(default_factory=list)
    runners_up: list[tuple[Behaviour, str]] = field(default_factory=list)

    @property
    def replaceable(self) -> Observation | None:
        """The suggestion that a runner-up takes the place of: the least sure one."""
        waiting = [row for row in self.observations if row.status == Status.SUGGESTED]
        return min(waiting, key=lambda row: row.confidence or 0, default=None)


def observations_of(lesson: Lesson) -> list[Observation]:
    rows = lesson.observations.select_related("behaviour", "phase")
    return sorted(rows, key=lambda row: (row.start is None, row.start or 0, row.pk))


def by_evidence(lesson: Lesson, observations: list[Observation]) -> list[Evidence]:
    groups: dict[tuple[str, int | None, int | None], Evidence] = {}
    for row in observations:
        key = row.evidence, row.start, row.end
        groups.setdefault(key, Evidence(*key)).observations.append(row)
    comment = lesson.comment
    if prediction := comment.predictions.filter(revision=comment.revision).last():
        behaviours = Behaviour.objects.filter(retired=False).in_bulk()
        for code, sign, _, start, end in prediction.runners_up:
            group = groups.get((comment.text[start:end], start, end))
            if (
                group
                and code in behaviours
                and all(x.behaviour_id != code for x in group.observations)
            ):
                group.runners_up.append((behaviours[code], sign))
    return list(groups.values())


def uncovered_key_points(lesson: Lesson, observations: list[Observation]) -> dict[Any, list[Any]]:
    """By phase, the key points of the lesson's item that no observation touches yet."""
    live = [row for row in observations if row.status != Status.REJECTED]
    uncovered: dict[Any, list[Any]] = {}
    for point, codes in KeyPoints.of(lesson).behaviours.items():
        if not any(x.behaviour_id in codes and x.phase_id in (None, point.phase_id) for x in live):
            uncovered.setdefault(point.phase, []).append(point)
    return uncovered


def unreviewed(lessons: Any) -> Any:
    """Those of `lessons` that are open and have undecided suggestions."""
    waiting = Observation.objects.filter(lesson=OuterRef("pk"), status=Status.SUGGESTED)
    return lessons.open().filter(Exists(waiting))


def review_queue(user: User, *, doubtful_first: bool = False) -> QuerySet[Lesson]:
    lessons = Lesson.objects.visible_to(user)
    if not user.is_admin:
        lessons = lessons.filter(Q(instructor=user) | Q(instructor=None))
    lessons = unreviewed(lessons)
    if doubtful_first:
        doubt = Min("observations__confidence", filter=Q(observations__status=Status.SUGGESTED))
        return lessons.alias(doubt=doubt).order_by("doubt", "pk")
    return lessons
