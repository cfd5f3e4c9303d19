"""The admin's pages for the school as a whole."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from aviation_eval.tables.loading import LOADERS
from aviation_eval.tables.reading import Upload
from aviation_eval.web import bound, page_of

from ..access import SignedInRequest, admins_only
from ..forms import TABLE_TITLES, CohortForm, TableForm
from ..models import Action, AuditEntry, Cohort
from .editing import edit_page, form_page


@admins_only
def setup(request: SignedInRequest) -> HttpResponse:
    return render(request, "school/setup.html")


@admins_only
def cohorts(request: SignedInRequest) -> HttpResponse:
    rows = Cohort.objects.annotate(size=Count("student")).prefetch_related("instructors")
    return render(request, "school/cohorts.html", {"cohorts": rows.order_by("name")})


@admins_only
def edit_cohort(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    cohort = get_object_or_404(Cohort, pk=pk) if pk else None
    return edit_page(request, CohortForm, cohort, _("Cohort"), "cohorts")


@admins_only
def load_table(request: SignedInRequest) -> HttpResponse:
    def load(form: TableForm) -> HttpResponse:
        kind, file = form.cleaned_data["kind"], form.cleaned_data["file"]
        count = LOADERS[kind].load(Upload(file.name, file.read()), request.user)
        AuditEntry.objects.create(actor=request.user, action=Action.SETUP, after={kind: count})
        messages.success(request, _("Rows loaded: %s.") % count)
        return redirect("setup")

    form = bound(TableForm, request)
    title = _("Load a table")
    loaders = [(TABLE_TITLES[name], loader) for name, loader in LOADERS.items()]
    return form_page(
        request, form, load, title, "school/load_table.html", loaders=loaders, button=_("Load")
    )


@admins_only
def audit(request: SignedInRequest) -> HttpResponse:
    entries = AuditEntry.objects.prefetch_related("actor", "student")
    return render(request, "school/audit.html", {"page": page_of(request, entries)})
