"""The admin's pages for the framework, the phases and the courses."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from aviation_eval.school.access import SignedInRequest, admins_only
from aviation_eval.school.views.editing import edit_page

from .. import forms
from ..models import Behaviour, Competency, Course, CourseItem, KeyPoint, Phase
from ..services.framework import BEYOND_THE_PAPER, use_paper_framework


@admins_only
def framework(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        use_paper_framework(request.user, "narrow" in request.POST)
        return redirect("framework")
    context = {
        "competencies": Competency.objects.prefetch_related("behaviours"),
        "is_wide": Competency.objects.in_use().filter(code__in=BEYOND_THE_PAPER).exists(),
    }
    return render(request, "classifier/setup/framework.html", context)


@admins_only
def behaviour(request: SignedInRequest, code: str = "") -> HttpResponse:
    if not code:
        return edit_page(request, forms.NewBehaviourForm, None, _("Add a behaviour"), "framework")
    row = get_object_or_404(Behaviour, code=code)
    return edit_page(request, forms.BehaviourForm, row, code, "framework")


@admins_only
def phases(request: SignedInRequest) -> HttpResponse:
    rows = Phase.objects.prefetch_related("key_points__behaviours")
    return render(request, "classifier/setup/phases.html", {"phases": rows})


@admins_only
def phase(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    row = get_object_or_404(Phase, pk=pk) if pk else Phase(position=Phase.objects.count() + 1)
    return edit_page(request, forms.PhaseForm, row, _("Phase"), "phases")


@admins_only
def key_point(request: SignedInRequest, pk: int | None = None, parent: int = 0) -> HttpResponse:
    if pk:
        row = get_object_or_404(KeyPoint, pk=pk)
    else:
        row = KeyPoint(phase=get_object_or_404(Phase, pk=parent))
    return edit_page(request, forms.KeyPointForm, row, _("Key point"), "phases")


@admins_only
def courses(request: SignedInRequest) -> HttpResponse:
    rows = Course.objects.prefetch_related("items__phases")
    return render(request, "classifier/setup/courses.html", {"courses": rows})


@admins_only
def course(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    row = get_object_or_404(Course, pk=pk) if pk else None
    return edit_page(request, forms.CourseForm, row, _("Course"), "courses")


@admins_only
def course_item(request: SignedInRequest, pk: int | None = None, parent: int = 0) -> HttpResponse:
    if pk:
        row = get_object_or_404(CourseItem, pk=pk)
    else:
        owner = get_object_or_404(Course, pk=parent)
        row = CourseItem(course=owner, position=owner.items.count() + 1)
    return edit_page(request, forms.CourseItemForm, row, _("Course item"), "courses")
