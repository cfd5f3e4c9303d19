"""How each instructor's grades and labels differ from their colleagues'."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import fmean, stdev
from typing import Any, NamedTuple

from django.db.models import Avg, Case, F, Q, When

from aviation_eval.school.models import User

from ..models import Competency, Kind, Sign
from .scope import Scope

ENOUGH_STUDENTS = 3
NOTABLE_SHARE = 0.05
Cell = tuple[int, int, int, float]  # instructor, course item, student, and the mean there


class Gap(NamedTuple):
    """A mean difference with its 95% interval. Students are the sample, as lessons repeat."""

    students: int
    mean: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def is_clear(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high


@dataclass
class Concordance:
    instructor: User
    grades: Gap
    checks: Gap
    fault_share: Gap
    mix: dict[str, Gap]  # each competency's share of the observations

    @property
    def clear_mix(self) -> dict[str, Gap]:
        """With nine competencies some small gap is always clear by chance, so size counts too."""
        return {
            code: gap
            for code, gap in self.mix.items()
            if gap.is_clear and abs(gap.mean or 0) >= NOTABLE_SHARE
        }


def gap(differences: list[float]) -> Gap:
    count = len(differences)
    if count < ENOUGH_STUDENTS:
        return Gap(count)
    freedom = count - 1
    t = 1.96 + 2.37 / freedom + 2.8 / freedom**2 + 3.7 / freedom**3  # Student's, within 1%
    mean, margin = fmean(differences), t * stdev(differences) / count**0.5
    return Gap(count, *(round(value, 3) for value in (mean, mean - margin, mean + margin)))


def _against_colleagues(cells: Iterable[Cell]) -> defaultdict[int, Gap]:
    cells = list(cells)
    totals: defaultdict[Any, float] = defaultdict(float)
    counts: Counter[Any] = Counter()
    for instructor, item, _, value in cells:
        for key in (item, (item, instructor)):
            totals[key] += value
            counts[key] += 1
    differences: defaultdict[int, defaultdict[int, list[float]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for instructor, item, student, value in cells:
        if others := counts[item] - counts[item, instructor]:
            theirs = (totals[item] - totals[item, instructor]) / others
            differences[instructor][student].append(value - theirs)
    gaps = {who: gap([*map(fmean, rows.values())]) for who, rows in differences.items()}
    return defaultdict(lambda: Gap(0), gaps)


def _against_checks(grades: Any) -> defaultdict[int, Gap]:
    """Compares margins over the expected grade, since a check comes later in the course."""
    margins = grades.values_list("lesson__instructor", "lesson__student").annotate(
        margin=Avg(F("value") - F("lesson__item__expected_grade"))
    )
    checks = defaultdict(list)
    for examiner, student, margin in margins.filter(lesson__kind=Kind.CHECK):
        checks[student].append((examiner, margin))
    differences = defaultdict(list)
    for instructor, student, margin in margins.exclude(lesson__kind=Kind.CHECK):
        if others := [theirs for examiner, theirs in checks[student] if examiner != instructor]:
            differences[instructor].append(margin - fmean(others))
    return defaultdict(lambda: Gap(0), {who: gap(rows) for who, rows in differences.items()})


def concordance(scope: Scope) -> list[Concordance]:
    everyone = replace(scope, instructor=None)
    cell = ("lesson__instructor", "lesson__item", "lesson__student")
    comparable = {"lesson__instructor__isnull": False, "lesson__item__isnull": False}
    graded = everyone.grades().filter(**comparable).exclude(value=None)
    grades = _against_colleagues(graded.values_list(*cell).annotate(Avg("value")))
    checks = _against_checks(graded)

    codes = [competency.code for competency in Competency.objects.in_use()]
    kinds = [Q(sign=Sign.FAULT), *(Q(behaviour__competency=code) for code in codes)]
    shares = {f"s{n}": Avg(Case(When(kind, then=1.0), default=0.0)) for n, kind in enumerate(kinds)}
    rows = list(everyone.observations().filter(**comparable).values_list(*cell).annotate(**shares))
    faults, *mix = (
        _against_colleagues((row[0], row[1], row[2], row[3 + n]) for row in rows)
        for n in range(len(kinds))
    )
    return [
        Concordance(
            who,
            grades[who.pk],
            checks[who.pk],
            faults[who.pk],
            {code: gaps[who.pk] for code, gaps in zip(codes, mix, strict=True)},
        )
        for who in User.objects.filter(pk__in=scope.lessons().values("instructor"))
    ]
