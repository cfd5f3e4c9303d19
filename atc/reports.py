"""Keywords and readback accuracy, summed up and as rows for export."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import astuple, dataclass, replace
from typing import TypeVar

from django.db.models import Count, F, QuerySet
from django.db.models.functions import Lower

from aviation_eval.school.models import Cohort
from aviation_eval.tables.writing import Report
from classifier.models import Status
from classifier.reports.scope import Scope

from .models import Dismissal, Exchange, Finding, FindingKind, Keyword, Transcript, Verdict

Key = TypeVar("Key", bound=Hashable)


@dataclass
class Accuracy:
    """Counts of items that a student had to read back."""

    right: int = 0
    confirmed_errors: int = 0
    unreviewed_errors: int = 0
    unsure: int = 0

    @property
    def checked(self) -> int:
        return self.right + self.confirmed_errors + self.unreviewed_errors

    @property
    def share(self) -> float | None:
        return round(self.right / self.checked, 4) if self.checked else None


def transcripts_in(scope: Scope) -> QuerySet[Transcript]:
    transcripts = Transcript.objects.visible_to(scope.user).filter(archived=False)
    if replace(scope, suggested=False) == Scope(scope.user):
        return transcripts.exclude(lesson__archived=True)  # those with no lesson too
    return transcripts.filter(lesson__in=scope.lessons())


def student_exchanges(scope: Scope) -> list[Exchange]:
    exchanges = Exchange.objects.filter(transcript__in=transcripts_in(scope), by_student=True)
    related = ("findings__observation", "transcript__lesson__student__cohort")
    return list(exchanges.prefetch_related(*related))


def accuracy(
    exchanges: Iterable[Exchange], by: Callable[[Exchange, str], Key]
) -> dict[Key, Accuracy]:
    """A dismissed finding counts neither way, and nor does a readback that the instructor made."""
    totals: defaultdict[Key, Accuracy] = defaultdict(Accuracy)
    for exchange in exchanges:
        findings = {finding.item: finding for finding in exchange.findings.all()}
        dismissed = [x for x in findings.values() if x.status == Status.REJECTED]
        if any(finding.dismissal == Dismissal.INSTRUCTOR for finding in dismissed):
            continue
        for item in {*exchange.items, *findings} - {finding.item for finding in dismissed}:
            total, finding = totals[by(exchange, item)], findings.get(item)
            if finding is None:
                doubt = exchange.verdict == Verdict.UNSURE and not findings
                total.unsure += doubt
                total.right += not doubt
            elif finding.kind == FindingKind.UNREADABLE:
                total.unsure += 1
            elif finding.status == Status.CONFIRMED:
                total.confirmed_errors += 1
            else:
                total.unreviewed_errors += 1
    return dict(sorted(totals.items(), key=lambda item: str(item[0])))


def cohort_and_item(exchange: Exchange, item: str) -> tuple[Cohort | None, str]:
    lesson = exchange.transcript.lesson
    return (lesson.student.cohort if lesson else None), item


def keyword_counts(scope: Scope) -> QuerySet:
    """(cohort, type, keyword, times), commonest first."""
    rows = Keyword.objects.filter(transmission__transcript__in=transcripts_in(scope))
    cohort = "transmission__transcript__lesson__student__cohort__name"
    counted = rows.annotate(words=Lower("text")).values_list(cohort, "label", "words")
    return counted.annotate(times=Count("pk")).order_by("-times", "label", "words")


def keywords_of(transcripts: QuerySet[Transcript]) -> Report:
    columns = {
        "transcript": "transmission__transcript",
        "student": "transmission__transcript__lesson__student__number",
        "line": "line",
        **{name: f"transmission__{name}" for name in ("time", "role", "callsign")},
        "type": "label",
        "keyword": "text",
        "start": "start",
        "end": "end",
        "transmission": "transmission__text",
    }
    rows = Keyword.objects.filter(transmission__transcript__in=transcripts)
    rows = rows.annotate(line=F("transmission__position") + 1).order_by("transmission", "start")
    return Report(list(columns), rows.values_list(*columns.values()).iterator(5000))


def findings_of(transcripts: QuerySet[Transcript]) -> Report:
    def row(finding: Finding) -> list[object]:
        exchange, lesson = finding.exchange, finding.exchange.transcript.lesson
        return [
            *(
                exchange.transcript_id,
                lesson.student.number if lesson and exchange.by_student else "",
            ),
            *(exchange.instruction.position + 1, exchange.callsign, finding.kind, finding.item),
            *(finding.expected, finding.heard, str(finding.status)),
            finding.dismissal if finding.status == Status.REJECTED else "",
            *(exchange.instruction.text, exchange.readback.text if exchange.readback else ""),
        ]

    related = ("transcript__lesson__student", "instruction", "readback")
    rows = Finding.objects.filter(exchange__transcript__in=transcripts).order_by("exchange", "pk")
    rows = rows.select_related("observation", *(f"exchange__{name}" for name in related))
    headers = "transcript student line callsign kind item expected heard status dismissal"
    return Report([*headers.split(), "instruction", "readback"], map(row, rows.iterator(2000)))


def readbacks(scope: Scope) -> Report:
    found = accuracy(student_exchanges(scope), cohort_and_item)
    return Report(
        ["cohort", "item", "right", "confirmed_errors", "unreviewed_errors", "unsure", "accuracy"],
        ([str(cohort or ""), item, *astuple(x), x.share] for (cohort, item), x in found.items()),
    )


REPORTS: dict[str, Callable[[Scope], Report]] = {
    "keywords": lambda scope: keywords_of(transcripts_in(scope)),
    "findings": lambda scope: findings_of(transcripts_in(scope)),
    "readbacks": readbacks,
    "keyword_counts": lambda scope: Report(
        ["cohort", "type", "keyword", "times"], keyword_counts(scope).iterator()
    ),
}
