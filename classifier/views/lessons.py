"""A lesson's page, and what happens to the lesson as a whole."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from aviation_eval.jobs.selectors import waiting_notice
from aviation_eval.school.access import SignedInRequest, admins_only, staff_only
from aviation_eval.school.models import AuditEntry, Student
from aviation_eval.web import cleaned, page_of

from ..forms import DetailsForm, ResponseForm
from ..models import Lesson, Phase, Response
from ..selectors import review, students
from ..selectors.grades import GRADES, grade_rows
from ..selectors.record import digest_of, shown_versions
from ..services import lessons, signing
from ..services.review import undoable


def visible_lesson(request: SignedInRequest, pk: int) -> Lesson:
    rows = Lesson.objects.visible_to(request.user)
    return get_object_or_404(rows.select_related("student", "instructor", "item", "comment"), pk=pk)


def panel_context(request: SignedInRequest, lesson: Lesson) -> dict[str, Any]:
    observations = review.observations_of(lesson)
    return {
        "lesson": lesson,
        "notice": waiting_notice() if lesson.comment.is_pending else "",
        "evidence": review.by_evidence(lesson, observations),
        "confident": [row.pk for row in observations if row.is_confident],
        "uncovered": review.uncovered_key_points(lesson, observations),
        "phases": list(Phase.objects.all()),
        "grade_rows": grade_rows(lesson, observations),
        "grades": GRADES,
        "digest": digest_of(lesson),
        "can_undo": bool(undoable(request.user, lesson)),
    }


@never_cache
def lesson_page(request: SignedInRequest, pk: int) -> HttpResponse:
    lesson = visible_lesson(request, pk)
    context = {"lesson": lesson, "can_write": lesson.is_writable_by(request.user)}
    if not (lesson.is_open and context["can_write"]):
        context["versions"] = shown_versions([lesson], request.user)[lesson.pk][::-1]
        return render(request, "classifier/record.html", context)
    earlier = students.earlier_lessons(lesson.student, before=lesson)
    context |= panel_context(request, lesson) | {
        "details": DetailsForm(instance=lesson),
        "note_revision": lessons.note_revision(lesson.next_note),
        "previous": next((one for one in earlier if one.next_note), None),
        "recurring": students.recurring_faults(earlier),
        "versions": shown_versions([lesson], request.user, draft=False)[lesson.pk][::-1],
    }
    return render(request, "classifier/lesson.html", context)


@staff_only
@require_POST
def start(request: SignedInRequest, pk: int) -> HttpResponse:
    student = get_object_or_404(Student.objects.visible_to(request.user), pk=pk)
    return redirect(lessons.start_lesson(request.user, student))


@staff_only
@require_POST
def sign(request: SignedInRequest, pk: int) -> HttpResponse:
    lesson = visible_lesson(request, pk)
    signing.sign(request.user, lesson, digest=request.POST.get("digest", ""))
    messages.success(request, _("Signed."))
    return HttpResponse()


@staff_only
@require_POST
def amend(request: SignedInRequest, pk: int) -> HttpResponse:
    lesson = visible_lesson(request, pk)
    signing.amend(request.user, lesson, request.POST.get("reason", ""))
    return redirect(lesson)


@staff_only
@require_POST
def archive(request: SignedInRequest, pk: int) -> HttpResponse:
    lesson = visible_lesson(request, pk)
    archived = "restore" not in request.POST
    signing.set_archived(request.user, lesson, archived, request.POST.get("reason", ""))
    return redirect(lesson)


@require_POST
def respond(request: SignedInRequest, pk: int) -> HttpResponse:
    lesson = visible_lesson(request, pk)
    agrees = "disagree" not in request.POST
    signing.respond(request.user, lesson, agrees, **cleaned(ResponseForm(request.POST)))
    return redirect(lesson)


@admins_only
@require_POST
def resolve(request: SignedInRequest, pk: int) -> HttpResponse:
    response = get_object_or_404(Response, pk=pk)
    signing.resolve(request.user, response, request.POST.get("resolution", ""))
    return redirect(response.version.lesson)


@staff_only
def history(request: SignedInRequest, pk: int) -> HttpResponse:
    lesson = visible_lesson(request, pk)
    entries = AuditEntry.objects.filter(lesson_id=lesson.pk).select_related("actor", "student")
    return render(request, "school/audit.html", {"page": page_of(request, entries)})
