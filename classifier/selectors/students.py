"""What an instructor wants to know about one student before and during a lesson."""

from django.db.models import Count

from aviation_eval.school.models import Student

from ..models import Behaviour, CourseItem, Lesson, Outcome, Sign, Status

RECENT_LESSONS = 5


def likely_item(student: Student) -> CourseItem | None:
    """The last lesson's course item, or the one after it if that lesson completed it."""
    last = student.lessons.written().exclude(item=None).select_related("item").first()
    if last is None or last.item is None:
        return None
    later = last.item.course.items.filter(position__gt=last.item.position)
    return later.first() if last.outcome == Outcome.COMPLETE else last.item


def earlier_lessons(student: Student, before: Lesson | None = None) -> list[Lesson]:
    lessons = student.lessons.written().select_related("instructor")
    if before:
        lessons = lessons.filter(date__lte=before.date).exclude(date=before.date, pk__gte=before.pk)
    return list(lessons[:RECENT_LESSONS])


def recurring_faults(lessons: list[Lesson]) -> list[Behaviour]:
    """Faults confirmed in two or more of `lessons`, each with the count as `times`."""
    faults = Behaviour.objects.filter(
        observation__lesson__in=lessons,
        observation__sign=Sign.FAULT,
        observation__status=Status.CONFIRMED,
    )
    counted = faults.annotate(times=Count("observation__lesson", distinct=True))
    return list(counted.filter(times__gte=2).order_by("-times", "code"))
