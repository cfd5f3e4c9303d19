"""Importing comments in the browser: upload, preview, progress."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from aviation_eval.errors import InputError
from aviation_eval.jobs.selectors import waiting_notice
from aviation_eval.school.access import SignedInRequest, admins_only
from aviation_eval.school.views.editing import form_page
from aviation_eval.tables.reading import Upload
from aviation_eval.web import bound

from ..imports import uploads
from ..imports.forms import MappingForm, UploadForm
from ..imports.planning import PROBLEMS_SHOWN, plan
from ..models import Import


@admins_only
def upload(request: SignedInRequest) -> HttpResponse:
    def receive(form: UploadForm) -> HttpResponse:
        file = form.cleaned_data["file"]
        return redirect("import", uploads.receive(request.user, Upload(file.name, file.read())).pk)

    return form_page(
        request,
        bound(UploadForm, request),
        receive,
        _("Import comments"),
        "classifier/import_upload.html",
        button=_("Preview"),
        earlier=Import.objects.defer("data").order_by("-pk")[:10],
    )


@admins_only
def import_page(request: SignedInRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(Import.objects.defer("data"), pk=pk)
    if row.is_pending or row.result:
        labelled = uploads.labelled(row) if row.result else 0
        busy = row.is_pending or labelled < row.result["added"]
        context = {"row": row, "labelled": labelled, "busy": busy}
        context["notice"] = waiting_notice() if busy else ""
        return render(request, "classifier/import_progress.html", context)

    table = uploads.table_of(row)
    form = MappingForm(table.headers, request.POST if request.method == "POST" else None)
    checked, problems = None, []
    if form.is_valid():
        try:
            checked = plan(table, form.options())
            problems = checked.problems
            if "start" in request.POST:
                checked.require_clean(form.options())
                uploads.start(row, form.options())
                return redirect("import", pk)
        except InputError as error:
            problems = problems or str(error).splitlines()
    context = {
        "row": row,
        "form": form,
        "table": table,
        "plan": checked,
        "problems": problems[:PROBLEMS_SHOWN],
        "problem_count": len(problems),
        "former": [name for name, user in checked.instructors.items() if not user]
        if checked
        else [],
    }
    return render(request, "classifier/import_preview.html", context)
