"""The home page, the review queue, and lists of lessons."""

from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from aviation_eval.school.access import SignedInRequest, staff_only
from aviation_eval.school.models import Student, StudentStatus
from aviation_eval.web import page_of

from ..models import Lesson, Response
from ..reports.scope import ScopeForm
from ..selectors.record import shown_versions
from ..selectors.review import review_queue, unreviewed

ON_HOME = 8
STUDENTS_ON_HOME = 30


def listed(lessons: QuerySet[Lesson]) -> QuerySet[Lesson]:
    # Prefetched and not joined, so that only the rows of one page are looked up.
    return lessons.prefetch_related("student", "instructor", "item", "comment")


def _student_home(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, Lesson.objects.visible_to(request.user))
    versions = shown_versions(list(page), request.user)
    context = {
        "page": page,
        "lessons": [(pk, shown[-1]) for pk, shown in versions.items()],
        "student": Student.objects.visible_to(request.user).first(),
    }
    return render(request, "classifier/student_home.html", context)


def home(request: SignedInRequest) -> HttpResponse:
    user = request.user
    if user.is_student:
        return _student_home(request)
    lessons = Lesson.objects.visible_to(user)
    latest = Lesson.objects.written().filter(student=OuterRef("pk")).values("date")[:1]
    students = Student.objects.visible_to(user).filter(status=StudentStatus.ACTIVE)
    disagreements = Response.objects.filter(agrees=False, resolved_at=None)
    context = {
        "students": students.annotate(last_lesson=Subquery(latest))[:STUDENTS_ON_HOME],
        "student_count": students.count(),
        "unsigned": listed(lessons.awaiting_signature().filter(instructor=user))[:ON_HOME],
        "queue": listed(review_queue(user))[:ON_HOME],
        "disagreements": user.is_admin and disagreements.select_related("version__lesson__student"),
    }
    return render(request, "classifier/home.html", context)


@staff_only
def queue(request: SignedInRequest) -> HttpResponse:
    doubtful = request.GET.get("order") == "doubtful"
    page = page_of(request, listed(review_queue(request.user, doubtful_first=doubtful)))
    return render(request, "classifier/queue.html", {"page": page, "doubtful": doubtful})


@staff_only
def lesson_list(request: SignedInRequest) -> HttpResponse:
    form = ScopeForm(request.user, request.GET)
    scope = form.scope()
    lessons: Any = scope.lessons()
    title = _("Lessons")
    if request.GET.get("show") == "unsigned":
        lessons, title = lessons.awaiting_signature(), _("Unsigned lessons")
    elif request.GET.get("show") == "unreviewed":
        lessons, title = unreviewed(lessons), _("Waiting for review")
    elif request.GET.get("show") == "archived":
        lessons, title = scope.lessons(archived=True), _("Archived lessons")
    page = page_of(request, listed(lessons.order_by("-date", "-pk")))
    context = {"page": page, "title": title, "filters": form, "scope": scope}
    return render(request, "classifier/lessons.html", context)
