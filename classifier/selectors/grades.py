"""A lesson's grades, and where they sit oddly with its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from ..models import Competency, Lesson, Observation, Sign, Status

NOT_OBSERVED = "not observed"
GRADES = (1, 2, 3, 4, 5, NOT_OBSERVED)


def stored_value(grade: int | str) -> int | None:
    return None if grade == NOT_OBSERVED else int(grade)


def grades_of(lesson: Lesson) -> dict[str, int | str]:
    return {grade.competency_id: grade.value or NOT_OBSERVED for grade in lesson.grades.all()}


@dataclass
class GradeRow:
    competency: Competency
    grade: int | str | None
    expected: int | None
    evidence: list[Observation]

    @property
    def doubt(self) -> str:
        signs = {observation.sign for observation in self.evidence}
        if self.grade == NOT_OBSERVED and self.evidence:
            return _("Marked not observed, but there is evidence for it.")
        if not isinstance(self.grade, int):
            return ""
        if self.grade >= 4 and signs == {Sign.FAULT}:
            return _("A high grade, but all of its evidence needs work.")
        if self.grade < (self.expected or 3) and signs == {Sign.STRENGTH}:
            return _("A low grade, but all of its evidence is a strength.")
        if self.grade < (self.expected or 0) and not self.evidence:
            return _("Below the expected grade, with no evidence.")
        return ""


def grade_rows(lesson: Lesson, observations: Sequence[Observation]) -> list[GradeRow]:
    grades = grades_of(lesson)
    confirmed = [row for row in observations if row.status == Status.CONFIRMED]
    return [
        GradeRow(
            competency,
            grades.get(competency.code),
            lesson.item.expected_grade if lesson.item else None,
            [row for row in confirmed if row.behaviour.competency_id == competency.code],
        )
        for competency in Competency.objects.in_use() | Competency.objects.filter(pk__in=grades)
    ]
