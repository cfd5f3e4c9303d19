"""Storing a transcript, and people's changes to it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from aviation_eval.errors import Conflict, Forbidden, InputError, check_text
from aviation_eval.jobs.models import JobStatus, Priority
from aviation_eval.jobs.queue import enqueue
from aviation_eval.ml.markup import Span
from aviation_eval.school.models import Action, AuditEntry, Student, User
from classifier.models import Lesson, Observation, Status
from classifier.services import review
from classifier.services.lessons import create_lesson
from classifier.services.locking import editing

from ..files.lines import Line, checked_spans, role_of
from ..models import Finding, Keyword, Tagger, Transcript, Transmission
from ..phraseology import normal_callsign
from .airlines import airlines
from .analysis import analyse, keywords_for

MAX_TRANSMISSIONS = 5000
MAX_CHARACTERS = 1_000_000
QUICK = 200  # transmissions; a longer transcript goes behind people who are typing


@transaction.atomic
def create(
    user: User,
    lines: Sequence[Line],
    title: str = "",
    student: Student | None = None,
    lesson: Lesson | None = None,
    callsign: str = "",
    profile: str = "",
) -> Transcript:
    if not lines:
        raise InputError(_("The transcript is empty."))
    if len(lines) > MAX_TRANSMISSIONS or sum(len(x.text) for x in lines) > MAX_CHARACTERS:
        raise InputError(
            _("The limit is %(lines)s transmissions and %(characters)s characters. Split it.")
            % {"lines": f"{MAX_TRANSMISSIONS:,}", "characters": f"{MAX_CHARACTERS:,}"}
        )
    transcript = Transcript(
        title=check_text(title, _("The title"), 200, allow_empty=True),
        owner=user,
        profile=profile or settings.READBACK_PROFILE,
    )
    _assign(user, transcript, student, lesson, callsign)
    enqueue(transcript, Priority.WAITING if len(lines) <= QUICK else Priority.BULK)
    rows = Transmission.objects.bulk_create(
        Transmission(
            transcript=transcript,
            position=position,
            text=line.text,
            time=line.time,
            speaker=line.speaker,
            stated_role=role_of(line.speaker),
            tagged_by=Tagger.MODEL if line.spans is None else Tagger.FILE,
        )
        for position, line in enumerate(lines)
    )
    Keyword.objects.bulk_create(
        keyword
        for row, line in zip(rows, lines, strict=True)
        for keyword in keywords_for(row, line.spans or [])
    )
    _audit(user, transcript, after={"transmissions": len(lines), "callsign": callsign})
    return transcript


def _assign(
    user: User,
    transcript: Transcript,
    student: Student | None,
    lesson: Lesson | None,
    callsign: str,
) -> None:
    lesson = transcript.lesson or lesson
    if lesson and student and lesson.student != student:
        raise InputError(_("That lesson is another student's."))
    if callsign and not (student or lesson):
        raise InputError(_("Choose the student who flew under that callsign."))
    if callsign and not normal_callsign(callsign, airlines()):
        raise InputError(_("“%s” is not a callsign that can be read.") % callsign)
    transcript.callsign = callsign
    if student and not lesson:
        lesson = create_lesson(user, student)
    if lesson:
        with editing(lesson, user):
            transcript.lesson = lesson


@contextmanager
def _changing(user: User, transcript: Transcript, revision: int | None = None) -> Iterator[None]:
    if not transcript.is_writable_by(user):
        raise Forbidden(_("Only whoever added the transcript, or an admin, can change it."))
    with transaction.atomic():
        transcript.refresh_from_db(from_queryset=Transcript.objects.select_for_update())
        if transcript.status != JobStatus.READY:
            raise Conflict(_("The transcript is not tagged yet."))
        if revision is not None and revision != transcript.revision:
            raise Conflict(_("The transcript was changed somewhere else. Reload the page."))
        # The findings are evidence in the lesson, so its signature freezes them too.
        with editing(transcript.lesson, user) if transcript.lesson else nullcontext():
            yield
            transcript.revision += 1
            transcript.save()
            analyse(transcript)
            _withdraw_others_errors(user, transcript)


def _withdraw_others_errors(user: User, transcript: Transcript) -> None:
    """After a change of callsign or archiving, a confirmed error may no longer be the student's."""
    others = Finding.objects.filter(exchange__transcript=transcript, exchange__by_student=False)
    for row in Observation.objects.filter(finding__in=others, status=Status.CONFIRMED):
        review.decide(user, row.lesson, row.pk, Status.REJECTED)


def _audit(user: User, transcript: Transcript, before: object = None, after: object = None) -> None:
    AuditEntry.objects.create(
        actor=user,
        action=Action.TRANSCRIPT,
        student=transcript.lesson.student if transcript.lesson else None,
        lesson_id=transcript.lesson_id,
        before=before,
        after=after,
        reason=f"#{transcript.pk}",
    )


def assign(user: User, transcript: Transcript, student: Student | None, callsign: str) -> None:
    with _changing(user, transcript):
        before = transcript.callsign
        _assign(user, transcript, student, None, callsign)
        _audit(user, transcript, {"callsign": before}, {"callsign": callsign})


def mark(user: User, line: Transmission, span: Span, revision: int | None = None) -> None:
    """Make `span` a keyword in place of those that it touches. With no label, only remove them."""
    transcript = line.transcript
    with _changing(user, transcript, revision):
        before = line.spans
        spans = [one for one in before if one.end <= span.start or span.end <= one.start]
        spans = checked_spans(line.text, [*spans, span] if span.label else spans)
        line.keywords.all().delete()
        Keyword.objects.bulk_create(keywords_for(line, spans))
        line.tagged_by = Tagger.PERSON
        line.save(update_fields=["tagged_by"])
        _audit(user, transcript, {line.position + 1: before}, {line.position + 1: spans})


def set_role(user: User, line: Transmission, role: str) -> None:
    with _changing(user, line.transcript):
        _audit(user, line.transcript, {line.position + 1: line.role}, {line.position + 1: role})
        line.stated_role = role
        line.save(update_fields=["stated_role"])


def set_archived(user: User, transcript: Transcript, archived: bool) -> None:
    with _changing(user, transcript):
        _audit(user, transcript, {"archived": transcript.archived}, {"archived": archived})
        transcript.archived = archived


def decide(user: User, finding: Finding, dismissal: str = "") -> None:
    """Confirm a finding, or dismiss it for the reason given."""
    transcript = finding.exchange.transcript
    with _changing(user, transcript):
        if observation := finding.observation:
            status = Status.REJECTED if dismissal else Status.CONFIRMED
            review.decide(user, observation.lesson, observation.pk, status)
        if not Finding.objects.filter(pk=finding.pk).update(dismissal=dismissal):
            raise Conflict(_("The transcript was changed somewhere else. Reload the page."))
        _audit(user, transcript, {finding.item: finding.dismissal}, {finding.item: dismissal})


@transaction.atomic
def retry(transcript: Transcript) -> None:
    failed = Transcript.objects.filter(pk=transcript.pk, status=JobStatus.FAILED)
    for row in failed.select_for_update():
        enqueue(row)
