"""An instructor's grades. The model has no way in here."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from aviation_eval.errors import InputError, check_text
from aviation_eval.school.models import Action, User

from ..models import Competency, Grade, Lesson
from ..selectors.grades import GRADES, NOT_OBSERVED, grades_of, stored_value
from .locking import audit, editing


def set_grades(user: User | None, lesson: Lesson, grades: Mapping[str, int | str | None]) -> None:
    """Each value is 1 to 5, "not observed", or None to leave the competency blank again."""
    known = set(Competency.objects.values_list("code", flat=True))
    for code, value in grades.items():
        if check_text(code, _("The competency"), 200) not in known:
            raise InputError(_("Unknown competency: %s.") % code[:20])
        if value is not None and (type(value) not in (int, str) or value not in GRADES):
            raise InputError(_("A grade is 1 to 5, or “not observed”."))
    with editing(lesson, user):
        current = grades_of(lesson)
        changed = {code: value for code, value in grades.items() if current.get(code) != value}
        if not changed:
            return
        lesson.grades.filter(competency__in=changed).delete()
        Grade.objects.bulk_create(
            Grade(lesson=lesson, competency_id=code, value=stored_value(value))
            for code, value in changed.items()
            if value is not None
        )
        audit(lesson, user, Action.GRADE, {code: current.get(code) for code in changed}, changed)


def rest_not_observed(user: User, lesson: Lesson) -> None:
    with editing(lesson, user):
        blank = Competency.objects.in_use().exclude(pk__in=grades_of(lesson))
        set_grades(user, lesson, {competency.code: NOT_OBSERVED for competency in blank})
