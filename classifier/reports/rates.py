"""Strengths and faults as shares of the lessons that assessed their competency."""

from calendar import monthrange
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import Count, Exists, F, Min, OuterRef, Q

from ..models import Observation, Sign
from ..selectors.review import unreviewed
from .scope import ENOUGH, Scope

Key = tuple[Any, ...]


@dataclass
class Rate:
    """Counts of lessons, so that a wordy instructor does not make a weak student."""

    assessed: int = 0
    strengths: int = 0
    faults: int = 0

    @property
    def fault_rate(self) -> float | None:
        return round(self.faults / self.assessed, 4) if self.assessed >= ENOUGH else None

    @property
    def strength_rate(self) -> float | None:
        return round(self.strengths / self.assessed, 4) if self.assessed >= ENOUGH else None


def _count_lessons(scope: Scope, *by: str) -> defaultdict[Key, Rate]:
    rows = (
        scope.observations()
        .values_list(*by)
        .annotate(
            assessed=Count("lesson", distinct=True),
            strengths=Count("lesson", distinct=True, filter=Q(sign=Sign.STRENGTH)),
            faults=Count("lesson", distinct=True, filter=Q(sign=Sign.FAULT)),
        )
    )
    return defaultdict(Rate, {row[:-3]: Rate(*row[-3:]) for row in rows})


def competency_rates(scope: Scope, *by: str) -> defaultdict[Key, Rate]:
    """By competency, then by the lookups in `by`. A grade or an observation is an assessment."""
    rates = _count_lessons(scope, "behaviour__competency", *by)
    observed = Observation.objects.filter(
        lesson=OuterRef("lesson"),
        status__in=scope.statuses,
        behaviour__competency=OuterRef("competency"),
        **({"phase": scope.phase} if scope.phase else {}),
    )
    only_graded = scope.grades().exclude(value=None).filter(~Exists(observed))
    for *key, count in only_graded.values_list("competency", *by).annotate(Count("pk")):
        rates[tuple(key)].assessed += count
    return rates


def behaviour_rates(scope: Scope, competencies: dict[Key, Rate]) -> dict[str, Rate]:
    rates = {code: rate for (code,), rate in _count_lessons(scope, "behaviour").items()}
    for code, rate in rates.items():
        rate.assessed = competencies[(code[:3],)].assessed
    return dict(sorted(rates.items(), key=lambda item: (-item[1].faults, item[0])))


def key_point_rates(scope: Scope) -> dict[int, Rate]:
    """Out of the lessons with an observation on that key point."""
    return {key: rate for (key,), rate in _count_lessons(scope, "key_point").items() if key}


def phase_rates(scope: Scope) -> defaultdict[Key, Rate]:
    return _count_lessons(scope, "behaviour__competency", "phase")


def monthly_rates(scope: Scope) -> dict[tuple[date, str], Rate]:
    months: defaultdict[tuple[date, str], Rate] = defaultdict(Rate)
    for (competency, day), rate in competency_rates(scope, "lesson__date").items():
        month = months[day.replace(day=1), competency]
        month.assessed += rate.assessed
        month.strengths += rate.strengths
        month.faults += rate.faults
    return dict(sorted(months.items()))


def fault_pairs(scope: Scope) -> list[tuple[str, str, int]]:
    """Faults that turn up in the same lesson, with the number of lessons, commonest first."""
    pairs = scope.observations().filter(
        Q(lesson__observations__phase=scope.phase) if scope.phase else Q(),
        sign=Sign.FAULT,
        lesson__observations__sign=Sign.FAULT,
        lesson__observations__status__in=scope.statuses,
        lesson__observations__behaviour__gt=F("behaviour"),
    )
    counted = pairs.values_list("behaviour", "lesson__observations__behaviour").annotate(
        lessons=Count("lesson", distinct=True)
    )
    return sorted(counted, key=lambda pair: (-pair[2], pair))


def backlog(scope: Scope) -> list[dict[str, Any]]:
    """For each instructor, the open lessons with suggestions that nobody has reviewed."""
    who = ("instructor", "instructor__name", "instructor__username")
    rows = unreviewed(scope.lessons()).values(*who)
    return list(rows.annotate(lessons=Count("pk"), oldest=Min("date")).order_by("-lessons"))


def month_end(month: date) -> date:
    return month.replace(day=monthrange(month.year, month.month)[1])
