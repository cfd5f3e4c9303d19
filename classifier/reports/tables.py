"""Every report as rows, for CSV, XLSX and the API."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from django.db.models import Avg, Case, Count, Q, Value, When

from aviation_eval.school.models import Student
from aviation_eval.tables.writing import Report

from ..models import Behaviour, KeyPoint, Sign, Status
from ..selectors.grades import NOT_OBSERVED
from . import rates
from .attention import concerns
from .concordance import concordance
from .scope import Scope

LESSON_COLUMNS: dict[str, Any] = {
    "student": "lesson__student__number",
    "name": "lesson__student__name",
    "date": "lesson__date",
    "lesson": "lesson",
    "instructor": "lesson__instructor__username",
    "item": "lesson__item__code",
    "lesson_state": Case(
        When(~Q(lesson__amending_because=""), then=Value("being amended")),
        When(lesson__signed_at__isnull=False, then=Value("signed")),
        When(lesson__imported=True, then=Value("imported")),
        default=Value("draft"),
    ),
}
RATE_HEADERS = [
    "lessons_assessed",
    "lessons_with_strength",
    "lessons_with_fault",
    "fault_rate",
    "basis",
]


def _rate_cells(rate: rates.Rate, scope: Scope) -> list[Any]:
    basis = " and ".join(scope.statuses)
    return [rate.assessed, rate.strengths, rate.faults, rate.fault_rate, basis]


def observations(scope: Scope) -> Report:
    """Always both suggested and confirmed rows: the status column tells them apart."""
    columns = LESSON_COLUMNS | {
        "competency": "behaviour__competency",
        "code": "behaviour",
        **{name: name for name in ("sign", "status", "evidence", "confidence", "source")},
        "phase": "phase__title_en",
    }
    rows = replace(scope, suggested=True).observations().order_by("lesson__date", "lesson", "pk")
    return Report(list(columns), rows.values_list(*columns.values()).iterator(5000))


def grades(scope: Scope) -> Report:
    columns = LESSON_COLUMNS | {
        "competency": "competency",
        "expected_grade": "lesson__item__expected_grade",
        "grade": "value",
    }
    rows = scope.grades().order_by("lesson__date", "lesson", "competency")
    values = rows.values_list(*columns.values()).iterator(5000)
    return Report(list(columns), ((*row, grade or NOT_OBSERVED) for *row, grade in values))


def competencies(scope: Scope) -> Report:
    """One row for each student and competency."""
    key = ("behaviour__competency", "lesson__student")
    counted = replace(scope, suggested=True).observations().values_list(*key, "status", "sign")
    counts = Counter({row[:4]: row[4] for row in counted.annotate(Count("pk"))})
    graded = scope.grades().values_list("competency", "lesson__student").annotate(Avg("value"))
    means = {(code, student): mean and round(mean, 2) for code, student, mean in graded}
    found = rates.competency_rates(scope, "lesson__student")
    students = Student.objects.visible_to(scope.user).in_bulk()
    kinds = [(status, sign) for status in (Status.CONFIRMED, Status.SUGGESTED) for sign in Sign]
    keys = {*found, *(row[:2] for row in counts)}
    return Report(
        [
            *("student", "name", "competency", "confirmed_strengths", "confirmed_faults"),
            *("suggested_strengths", "suggested_faults", "mean_grade", *RATE_HEADERS),
        ],
        (
            [
                *(students[pk].number, students[pk].name, code),
                *(counts[code, pk, *kind] for kind in kinds),
                means.get((code, pk)),
                *_rate_cells(found[code, pk], scope),
            ]
            for code, pk in sorted(keys, key=lambda key: (students[key[1]].number, key[0]))
        ),
    )


def behaviours(scope: Scope) -> Report:
    """The dashboard's figures: each competency, then each behaviour."""
    by_competency = rates.competency_rates(scope)
    titles = {behaviour.code: behaviour.title for behaviour in Behaviour.objects.all()}
    found = {code: rate for (code,), rate in sorted(by_competency.items())}
    found |= rates.behaviour_rates(scope, by_competency)
    rows = ([code, titles.get(code, ""), *_rate_cells(rate, scope)] for code, rate in found.items())
    return Report(["code", "title", *RATE_HEADERS], rows)


def key_points(scope: Scope) -> Report:
    found = rates.key_point_rates(scope)
    points = KeyPoint.objects.filter(pk__in=found).select_related("phase")
    rows = ([x.phase.title, x.title, *_rate_cells(found[x.pk], scope)] for x in points)
    return Report(["phase", "key_point", *RATE_HEADERS], rows)


def trends(scope: Scope) -> Report:
    months = rates.monthly_rates(scope).items()
    rows = ([month, code, *_rate_cells(rate, scope)] for (month, code), rate in months)
    return Report(["month", "competency", *RATE_HEADERS], rows)


def pairs(scope: Scope) -> Report:
    rows = ([*pair, " and ".join(scope.statuses)] for pair in rates.fault_pairs(scope))
    return Report(["fault", "other_fault", "lessons", "basis"], rows)


def backlog(scope: Scope) -> Report:
    rows = ([x["instructor__username"], x["lessons"], x["oldest"]] for x in rates.backlog(scope))
    return Report(["instructor", "lessons", "oldest"], rows)


def attention(scope: Scope) -> Report:
    def rows() -> Iterator[list[Any]]:
        for concern in concerns(scope):
            who = [concern.student.number, concern.student.name, concern.last_lesson]
            for item in concern.below_expected.items():
                yield [*who, "below expected grade", *item]
            for item in concern.recurring.items():
                yield [*who, "recurring fault", *item]
            if concern.is_idle:
                yield [*who, "no recent lesson", None, None]

    return Report(["student", "name", "last_lesson", "reason", "code", "lessons"], rows())


def instructors(scope: Scope) -> Report:
    return Report(
        ["instructor", "measure", "students", "difference", "low", "high"],
        (
            [row.instructor.username, measure, *gap]
            for row in concordance(scope)
            for measure, gap in {
                "grade against colleagues": row.grades,
                "grade against checks": row.checks,
                "share of faults": row.fault_share,
                **{f"share of {code}": gap for code, gap in row.mix.items()},
            }.items()
        ),
    )


# Other apps add theirs when they start.
REPORTS: dict[str, Callable[[Scope], Report]] = {
    report.__name__: report
    for report in (
        *(observations, grades, competencies, behaviours, key_points),
        *(trends, pairs, backlog, attention, instructors),
    )
}
ADMIN_REPORTS = {"instructors"}
