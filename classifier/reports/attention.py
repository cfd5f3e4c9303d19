"""Active students who need attention, and why."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Count, F, Max, QuerySet, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from aviation_eval.school.models import Student, StudentStatus

from ..models import Lesson, Sign
from ..selectors.students import RECENT_LESSONS
from .scope import Scope

BELOW_TIMES = 2
FAULT_TIMES = 3
IDLE_DAYS = 21


@dataclass
class Concern:
    student: Student
    below_expected: dict[str, int]  # competency, and in how many of the recent lessons
    recurring: dict[str, int]  # behaviour, likewise
    last_lesson: date | None
    is_idle: bool


def concerns(scope: Scope) -> list[Concern]:
    students = Student.objects.visible_to(scope.user).filter(status=StudentStatus.ACTIVE)
    if scope.cohort:
        students = students.filter(cohort=scope.cohort)
    if scope.student:
        students = students.filter(pk=scope.student.pk)
    if scope.item or scope.phase or scope.instructor:
        students = students.filter(pk__in=scope.lessons().values("student"))

    place = Window(RowNumber(), partition_by="student", order_by=["-date", "-pk"])
    lessons: Any = scope.lessons()
    theirs = lessons.written().filter(student__in=students)
    recent = list(
        theirs.alias(place=place).filter(place__lte=RECENT_LESSONS).values_list("pk", flat=True)
    )
    below = scope.grades().filter(lesson__in=recent, value__lt=F("lesson__item__expected_grade"))
    faults = scope.observations().filter(lesson__in=recent, sign=Sign.FAULT)
    low, recurring = (
        _repeats(below, "competency", BELOW_TIMES),
        _repeats(faults, "behaviour", FAULT_TIMES),
    )

    today = min(scope.until or date.max, timezone.localdate())
    # Any lesson counts as flying, whatever the filters.
    flown = Lesson.objects.written().filter(student__in=students, date__lte=today)
    last = dict(flown.values_list("student").annotate(Max("date")).order_by())
    cutoff = today - timedelta(days=min(IDLE_DAYS, today.toordinal() - 1))
    found = [
        Concern(s, low[s.pk], recurring[s.pk], last.get(s.pk), last.get(s.pk, date.min) < cutoff)
        for s in students
    ]
    return sorted(
        (one for one in found if one.below_expected or one.recurring or one.is_idle),
        key=lambda one: (-len(one.below_expected), -len(one.recurring)),
    )


def _repeats(rows: QuerySet, field: str, at_least: int) -> defaultdict[int, dict[str, int]]:
    counted = rows.values_list("lesson__student", field).annotate(
        times=Count("lesson", distinct=True)
    )
    repeats: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for student, code, times in counted.filter(times__gte=at_least).order_by(field):
        repeats[student][code] = times
    return repeats
