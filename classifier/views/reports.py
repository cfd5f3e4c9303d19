"""The dashboards, the sentences behind their figures, and the exports."""

from collections.abc import Callable
from datetime import date
from functools import wraps
from typing import Any

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from aviation_eval.school.access import (
    STAFF,
    SignedInRequest,
    View,
    admins_only,
    require_role,
    staff_only,
)
from aviation_eval.school.models import Role, User
from aviation_eval.tables.writing import FORMATS, Report, download
from aviation_eval.web import cleaned, page_of

from ..forms import EvidenceForm
from ..models import Behaviour, Competency, KeyPoint, Sign
from ..reports import charts, rates
from ..reports.attention import concerns
from ..reports.concordance import concordance
from ..reports.scope import Scope, ScopeForm
from ..reports.tables import ADMIN_REPORTS, REPORTS
from .figures import RateRow, evidence_link

PAIRS_SHOWN = 12
THIS_PAGE = _("The figures on this page")
TABS = {
    "dashboard": _("Labels"),
    "attention": _("Attention"),
    "trends": _("Trends"),
    "key-points": _("Key points"),
    "pairs": _("Seen together"),
    "backlog": _("Backlog"),
    "radio": _("Radio"),
}
ADMIN_TABS = {"instructors": _("Instructors")}
Figures = Callable[[SignedInRequest, Scope, str], dict[str, Any]]


def dashboard(template: str, **downloads: object) -> Callable[[Figures], View]:
    """A filtered page. `downloads` names the reports that it offers, with their titles."""

    def decorate(figures: Figures) -> View:
        @staff_only
        @wraps(figures)
        def view(request: SignedInRequest) -> HttpResponse:
            form = ScopeForm(request.user, request.GET)
            scope = form.scope()
            tabs = TABS | ADMIN_TABS if request.user.is_admin else TABS
            context = {"filters": form, "scope": scope, "tabs": tabs, "downloads": downloads}
            return render(request, template, context | figures(request, scope, form.query))

        return view

    return decorate


@dashboard(
    "classifier/reports/labels.html",
    competencies=_("Competencies by student"),
    behaviours=THIS_PAGE,
    observations=_("Observations"),
    grades=_("Grades"),
)
def labels(request: SignedInRequest, scope: Scope, filters: str) -> dict[str, Any]:
    found = rates.competency_rates(scope)
    behaviours = Behaviour.objects.in_bulk()
    return {
        "competencies": [
            RateRow(one, found[one.code,], evidence_link(filters, competency=one.code))
            for one in Competency.objects.all()
            if (one.code,) in found
        ],
        "behaviours": [
            RateRow(behaviours[code], rate, evidence_link(filters, behaviour=code))
            for code, rate in rates.behaviour_rates(scope, found).items()
        ],
    }


@dashboard("classifier/reports/key_points.html", key_points=THIS_PAGE)
def key_points(request: SignedInRequest, scope: Scope, filters: str) -> dict[str, Any]:
    found = rates.key_point_rates(scope)
    points = KeyPoint.objects.filter(pk__in=found).select_related("phase").order_by("phase", "pk")
    return {
        "points": [
            RateRow(f"{x.phase} · {x}", found[x.pk], evidence_link(filters, key_point=x.pk))
            for x in points
        ]
    }


@dashboard("classifier/reports/trends.html", trends=THIS_PAGE)
def trends(request: SignedInRequest, scope: Scope, filters: str) -> dict[str, Any]:
    found = rates.monthly_rates(scope)
    codes = sorted({code for _month, code in found})

    def cell(month: date, code: str) -> RateRow | None:
        since = max(month, scope.since or month)
        until = min(rates.month_end(month), scope.until or date.max)
        link = evidence_link(filters, competency=code, since=since, until=until)
        return RateRow(code, found[month, code], link) if (month, code) in found else None

    months = sorted({month for month, _code in found}, reverse=True)
    table = [(month, [cell(month, code) for code in codes]) for month in months]
    return {"chart": charts.fault_trend(found), "codes": codes, "months": table}


@dashboard("classifier/reports/pairs.html", pairs=THIS_PAGE)
def pairs(request: SignedInRequest, scope: Scope, filters: str) -> dict[str, Any]:
    found, behaviours = rates.fault_pairs(scope), Behaviour.objects.in_bulk()
    shown = [(behaviours[one], behaviours[other], n) for one, other, n in found[:PAIRS_SHOWN]]
    return {"chart": charts.heat_map(found), "pairs": shown}


@dashboard("classifier/reports/backlog.html", backlog=THIS_PAGE)
def backlog(request: SignedInRequest, scope: Scope, filters: str) -> dict[str, Any]:
    return {"backlog": rates.backlog(scope)}


@dashboard("classifier/reports/attention.html", attention=THIS_PAGE)
def attention(request: SignedInRequest, scope: Scope, filters: str) -> dict[str, Any]:
    return {"page": page_of(request, concerns(scope))}


@admins_only
@dashboard("classifier/reports/instructors.html", instructors=THIS_PAGE)
def instructors(request: SignedInRequest, scope: Scope, filters: str) -> dict[str, Any]:
    return {"rows": concordance(scope)}


@dashboard("classifier/reports/evidence.html")
def evidence(request: SignedInRequest, scope: Scope, filters: str) -> dict[str, Any]:
    given = cleaned(EvidenceForm(request.GET))
    lookups = {"competency": "behaviour__competency"}
    other = given.pop("alongside")
    rows = scope.observations().filter(**{lookups.get(k, k): v for k, v in given.items() if v})
    if other:
        with_other = scope.observations().filter(behaviour=other, sign=Sign.FAULT)
        rows = rows.filter(lesson__in=with_other.values("lesson"))
    related = ("behaviour", "lesson__student", "lesson__instructor", "lesson__comment")
    rows = rows.prefetch_related(*related).order_by("-lesson__date", "-lesson")
    return {"page": page_of(request, rows), "given": given, "alongside": other}


def report_for(user: User, name: str, filters: Any) -> Report:
    require_role(user, *([Role.ADMIN] if name in ADMIN_REPORTS else STAFF))
    if name not in REPORTS:
        raise Http404
    return REPORTS[name](ScopeForm(user, filters).scope())


def export(request: SignedInRequest, name: str, file_format: str) -> HttpResponseBase:
    if file_format not in FORMATS:
        raise Http404
    return download(report_for(request.user, name, request.GET), name, file_format)
