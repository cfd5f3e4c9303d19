"""Adding, finding, reading and correcting transcripts."""

from collections import Counter

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from aviation_eval.errors import InputError
from aviation_eval.jobs.selectors import waiting_notice
from aviation_eval.ml.markup import Span
from aviation_eval.school.access import SignedInRequest, staff_only
from aviation_eval.school.views.editing import form_page
from aviation_eval.tables.reading import Upload
from aviation_eval.tables.writing import attachment, download
from aviation_eval.web import bound, cleaned, page_of

from .. import forms, reports, selectors
from ..files.lines import Line
from ..files.reading import read_file, read_pasted
from ..files.tagged import bio_lines, doccano_lines
from ..ml.spans import TYPES
from ..models import LINES_A_PAGE, Dismissal, Finding, Transcript, Verdict
from ..services import transcripts


def _visible(request: SignedInRequest, pk: int) -> Transcript:
    return get_object_or_404(Transcript.objects.visible_to(request.user), pk=pk)


@staff_only
def transcript_list(request: SignedInRequest) -> HttpResponse:
    form = forms.SearchForm(request.GET)
    context: dict[str, object] = {"form": form}
    if any((given := cleaned(form)).values()):
        lines = selectors.search(request.user, **given).select_related("transcript")
        context |= {"searching": True, "page": page_of(request, lines)}
    else:
        rows = Transcript.objects.visible_to(request.user).filter(
            archived="archived" in request.GET
        )
        rows = rows.select_related("owner", "lesson__student").order_by("-pk")
        context["page"] = page_of(request, rows)
    return render(request, "atc/transcripts.html", context)


@staff_only
def add(request: SignedInRequest) -> HttpResponse:
    def create(form: forms.TranscriptForm) -> HttpResponse:
        given = dict(form.cleaned_data)
        text, file = given.pop("text"), given.pop("file")
        if file and text.strip():
            raise InputError(_("Paste a transcript or choose a file, not both."))
        lines = read_file(Upload(file.name, file.read())) if file else read_pasted(text)
        given["title"] = given["title"] or (file.name[:200] if file else "")
        return redirect(transcripts.create(request.user, lines, **given))

    initial = {name: request.GET.get(name) for name in ("student", "lesson")}
    form = bound(forms.TranscriptForm, request, user=request.user, initial=initial)
    return form_page(request, form, create, _("Add a transcript"), "atc/add.html")


@staff_only
def conversation(request: SignedInRequest, pk: int) -> HttpResponse:
    transcript = _visible(request, pk)
    lines = transcript.transmissions.prefetch_related("keywords")
    page = Paginator(lines, LINES_A_PAGE).get_page(request.GET.get("page"))
    verdicts = Counter(transcript.exchanges.values_list("verdict", flat=True))
    is_frozen = transcript.lesson is not None and not transcript.lesson.is_open
    initial = {"callsign": transcript.callsign}
    context = {
        "transcript": transcript,
        "page": page,
        "turns": selectors.turns(transcript, list(page)),
        "verdicts": [(verdict, verdicts[verdict]) for verdict in Verdict if verdicts[verdict]],
        "unheard": transcript.callsign
        and not transcript.exchanges.filter(by_student=True).exists(),
        "notice": waiting_notice() if transcript.is_pending else "",
        "can_write": transcript.is_writable_by(request.user) and not is_frozen,
        "is_frozen": is_frozen,
        "student_form": forms.StudentForm(user=request.user, initial=initial),
        "types": TYPES,
        "dismissals": Dismissal.choices,
    }
    return render(
        request, "atc/_conversation.html" if request.htmx else "atc/transcript.html", context
    )


@staff_only
@require_POST
def mark(request: SignedInRequest, pk: int, position: int) -> HttpResponse:
    line = get_object_or_404(_visible(request, pk).transmissions, position=position)
    given = cleaned(forms.MarkForm(request.POST))
    revision = given.pop("revision")
    transcripts.mark(request.user, line, Span(**given), revision)
    return conversation(request, pk)


@staff_only
@require_POST
def set_role(request: SignedInRequest, pk: int, position: int) -> HttpResponse:
    line = get_object_or_404(_visible(request, pk).transmissions, position=position)
    transcripts.set_role(request.user, line, **cleaned(forms.RoleForm(request.POST)))
    return conversation(request, pk)


@staff_only
@require_POST
def decide(request: SignedInRequest, pk: int, finding: int) -> HttpResponse:
    row = get_object_or_404(Finding, pk=finding, exchange__transcript=_visible(request, pk))
    transcripts.decide(request.user, row, **cleaned(forms.DismissalForm(request.POST)))
    return conversation(request, pk)


@staff_only
@require_POST
def assign(request: SignedInRequest, pk: int) -> HttpResponse:
    transcript = _visible(request, pk)
    given = cleaned(forms.StudentForm(request.POST, user=request.user))
    transcripts.assign(request.user, transcript, **given)
    return redirect(transcript)


@staff_only
@require_POST
def archive(request: SignedInRequest, pk: int) -> HttpResponse:
    transcript = _visible(request, pk)
    transcripts.set_archived(request.user, transcript, "restore" not in request.POST)
    return redirect(transcript)


@staff_only
@require_POST
def retry(request: SignedInRequest, pk: int) -> HttpResponse:
    transcripts.retry(_visible(request, pk))
    return conversation(request, pk)


@staff_only
def export(request: SignedInRequest, pk: int, name: str) -> HttpResponseBase:
    transcript = _visible(request, pk)
    tables = {"keywords.csv": reports.keywords_of, "findings.csv": reports.findings_of}
    if name in tables:
        report = tables[name](Transcript.objects.filter(pk=pk))
        return download(report, f"transcript-{pk}-{name.removesuffix('.csv')}", "csv")
    writers = {"doccano.jsonl": doccano_lines, "columns.bio": bio_lines}
    if name not in writers:
        raise Http404
    rows = transcript.transmissions.prefetch_related("keywords")
    lines = [Line(row.text, row.speaker, row.time, row.spans) for row in rows]
    return attachment(writers[name](lines), f"transcript-{pk}-{name}", "text/plain")
