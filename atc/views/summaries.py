"""Radio work on the dashboard, on a student's page and on a lesson's."""

from typing import Any

from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _

from aviation_eval.school.access import SignedInRequest, staff_only
from aviation_eval.school.models import Student
from aviation_eval.web import page_of
from classifier.reports import charts
from classifier.reports.scope import Scope
from classifier.views.lessons import visible_lesson
from classifier.views.reports import dashboard

from .. import reports
from ..item_names import ITEM_NAMES

KEYWORDS_SHOWN = 30


@dashboard(
    "atc/dashboard.html",
    readbacks=_("Readback accuracy"),
    keyword_counts=_("Commonest keywords"),
    findings=_("Findings"),
    keywords=_("Keywords"),
)
def radio(request: SignedInRequest, scope: Scope, filters: str) -> dict[str, Any]:
    found = reports.accuracy(reports.student_exchanges(scope), reports.cohort_and_item)
    return {
        "accuracy": [(cohort, item, ITEM_NAMES[item], x) for (cohort, item), x in found.items()],
        "keywords": reports.keyword_counts(scope).exclude(label="CALLSIGN")[:KEYWORDS_SHOWN],
    }


@dashboard("atc/readbacks.html")
def readbacks(request: SignedInRequest, scope: Scope, filters: str) -> dict[str, Any]:
    item = request.GET.get("about")
    exchanges = [
        exchange
        for exchange in reversed(reports.student_exchanges(scope))
        if not item or item in {*exchange.items, *(x.item for x in exchange.findings.all())}
    ]
    page = page_of(request, exchanges)
    prefetch_related_objects(list(page), "instruction", "readback")
    return {"page": page}


@staff_only
def student_panel(request: SignedInRequest, pk: int) -> HttpResponse:
    student = get_object_or_404(Student.objects.visible_to(request.user), pk=pk)
    exchanges = reports.student_exchanges(Scope(request.user, student=student))

    def day(exchange: Any, item: str) -> Any:
        return exchange.transcript.lesson.date

    series = {str(_("All items")): reports.accuracy(exchanges, day)}
    for (item, date), total in reports.accuracy(exchanges, lambda x, i: (i, day(x, i))).items():
        series.setdefault(str(ITEM_NAMES[item]), {})[date] = total
    chart = charts.lines(
        {name: [(date, x.share) for date, x in days.items()] for name, days in series.items()},
        {"tickformat": ".0%", "range": [-0.05, 1.05]},
    )
    for trace in chart["data"][1:]:
        trace["visible"] = "legendonly"
    by_item = reports.accuracy(exchanges, lambda exchange, item: item)
    context = {
        "student": student,
        "accuracy": [("", item, ITEM_NAMES[item], total) for item, total in by_item.items()],
        "chart": chart,
    }
    return render(request, "atc/_student_panel.html", context)


@staff_only
def lesson_panel(request: SignedInRequest, pk: int) -> HttpResponse:
    lesson = visible_lesson(request, pk)
    context = {
        "lesson": lesson,
        "transcripts": lesson.transcripts.filter(archived=False).order_by("pk"),
        "can_add": lesson.is_open and lesson.is_writable_by(request.user),
    }
    return render(request, "atc/_lesson_panel.html", context)
