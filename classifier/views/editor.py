"""The requests that the lesson editor makes while someone writes and reviews."""

import re
from collections.abc import Callable
from functools import partial, wraps

from django.db.models import Q
from django.forms import modelform_factory
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from aviation_eval.errors import InputError
from aviation_eval.jobs.selectors import waiting_notice
from aviation_eval.school.access import SignedInRequest, View, staff_only
from aviation_eval.school.forms import SearchForm
from aviation_eval.web import cleaned, plain

from .. import forms
from ..models import Behaviour, Lesson
from ..selectors.grades import GRADES
from ..services import grading, lessons, review
from ..services.framework import Codes
from .lessons import panel_context, visible_lesson

MATCHES = 6


@staff_only
def panel(request: SignedInRequest, pk: int) -> HttpResponse:
    context = panel_context(request, visible_lesson(request, pk))
    return render(request, "classifier/_panel.html", context)


@staff_only
def progress(request: SignedInRequest, pk: int) -> HttpResponse:
    """Polled while the comment is pending. It swaps one line, so that nothing loses focus."""
    lesson = visible_lesson(request, pk)
    if not lesson.comment.is_pending:
        return HttpResponse(status=204)
    return plain(waiting_notice() or _("Reading…"))


@staff_only
@require_POST
def save_draft(request: SignedInRequest, pk: int, field: str) -> HttpResponse:
    lesson = visible_lesson(request, pk)
    save: Callable[..., object] = (
        lessons.save_note if field == "note" else partial(lessons.save_text, allow_empty=True)
    )
    revision, status, problem = cleaned(forms.RevisionForm(request.POST))["revision"], 200, ""
    try:
        save(request.user, lesson, request.POST.get("text", ""), revision)
    except lessons.StaleText as error:
        status, problem = error.status, str(error)
    if field == "note":
        text, revision = lesson.next_note, lessons.note_revision(lesson.next_note)
    else:
        text, revision = lesson.comment.text, lesson.comment.revision
    return JsonResponse({"text": text, "revision": revision, "problem": problem}, status=status)


@staff_only
def find_behaviours(request: SignedInRequest) -> HttpResponse:
    query = cleaned(SearchForm(request.GET))["q"]
    in_use = Behaviour.objects.filter(retired=False)
    try:
        found = in_use.filter(code=Codes().existing(query))
    except InputError:
        found = in_use if query else in_use.none()
        for word in query.split():
            fields = ("code", "title_en", "title_zh", "description")
            found = found.filter(Q(*((f"{x}__icontains", word) for x in fields), _connector=Q.OR))
    ranked = sorted(found, key=lambda row: query.lower() not in str(row).lower())
    return render(request, "classifier/_matches.html", {"found": ranked[:MATCHES], "query": query})


def _step(change: Callable[[SignedInRequest, Lesson], None]) -> View:
    """A view that changes the lesson and answers with the redrawn panel."""

    @staff_only
    @require_POST
    @wraps(change)
    def view(request: SignedInRequest, pk: int) -> HttpResponse:
        change(request, visible_lesson(request, pk))
        return panel(request, pk)

    return view


@_step
def details(request: SignedInRequest, lesson: Lesson) -> None:
    """Only the fields sent, so that an old page cannot put back the others."""
    fields = [name for name in forms.DetailsForm.base_fields if name in request.POST]
    form = modelform_factory(Lesson, fields=fields)(request.POST)
    lessons.save_details(request.user, lesson, **cleaned(form))


@_step
def decide(request: SignedInRequest, lesson: Lesson) -> None:
    given = cleaned(forms.DecisionForm(request.POST))
    review.decide(request.user, lesson, given["observation"], given["status"], given["sign"])


@_step
def confirm_confident(request: SignedInRequest, lesson: Lesson) -> None:
    shown = map(int, re.findall("[0-9]{1,18}", request.POST.get("shown", "")))
    review.confirm_confident(request.user, lesson, list(shown))


@_step
def add(request: SignedInRequest, lesson: Lesson) -> None:
    given = cleaned(forms.AddForm(request.POST))
    start, end = given.pop("start"), given.pop("end")
    review.add(request.user, lesson, span=(start or 0, end) if end else None, **given)


@_step
def set_phase(request: SignedInRequest, lesson: Lesson) -> None:
    given = cleaned(forms.PhaseChoiceForm(request.POST))
    review.set_phase(request.user, lesson, given["observation"], given["phase"])


@_step
def undo(request: SignedInRequest, lesson: Lesson) -> None:
    review.undo(request.user, lesson)


@_step
def grade(request: SignedInRequest, lesson: Lesson) -> None:
    text = request.POST.get("grade", "")
    value = {str(known): known for known in GRADES}.get(text, text or None)
    grading.set_grades(request.user, lesson, {request.POST.get("competency", ""): value})


@_step
def rest_not_observed(request: SignedInRequest, lesson: Lesson) -> None:
    grading.rest_not_observed(request.user, lesson)


@_step
def retry(request: SignedInRequest, lesson: Lesson) -> None:
    lessons.retry(lesson)
