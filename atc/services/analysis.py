"""What follows from a transcript's keywords: commands, readback findings and suggestions."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from typing import Any

from aviation_eval.jobs.versions import Loaded
from aviation_eval.ml.markup import Span
from classifier.models import Observation, Sign, Source, Status
from classifier.services.locking import locked

from .. import phraseology
from ..files.lines import is_instructor
from ..ml.spans import Tagged
from ..models import Exchange, Finding, FindingKind, Keyword, Tagger, Transcript, Transmission
from .airlines import airlines

BEHAVIOURS: dict[str, str] = {
    FindingKind.WRONG_VALUE: "COM.5",
    FindingKind.MISSING: "COM.9",
    FindingKind.WRONG_CALLSIGN: "COM.9",
}


def keywords_for(line: Transmission, spans: Iterable[Span]) -> list[Keyword]:
    return [
        Keyword(transmission=line, start=start, end=end, label=label, text=line.text[start:end])
        for start, end, label in spans
    ]


def compute(transcripts: Sequence[Transcript], loaded: Loaded) -> list[list[Tagged]]:
    return [
        loaded.model.predict(list(transcript.transmissions.values_list("text", flat=True)))
        for transcript in transcripts
    ]


def store(pairs: Sequence[tuple[Transcript, list[Tagged]]], loaded: Loaded) -> None:
    for transcript, results in pairs:
        lines = list(transcript.transmissions.all())
        by_model = {"transmission__transcript": transcript, "transmission__tagged_by": Tagger.MODEL}
        Keyword.objects.filter(**by_model).delete()
        keywords = []
        for line, tagged in zip(lines, results, strict=True):
            if line.tagged_by == Tagger.MODEL:
                keywords += keywords_for(line, tagged.spans)
        Keyword.objects.bulk_create(keywords)
        for role in {tagged.role for tagged in results}:
            chosen = [x.pk for x, tagged in zip(lines, results, strict=True) if tagged.role == role]
            Transmission.objects.filter(pk__in=chosen).update(guessed_role=role)
        Transcript.objects.filter(pk=transcript.pk).update(model_version=loaded.version_id)
        analyse(transcript)


def in_words(command: phraseology.Command) -> str:
    value = command.value if command.readable else "?"
    parts = (command.type.replace("_", " "), command.mood, command.qualifier, value, command.unit)
    return " ".join(str(part) for part in (*parts, command.limit) if part not in ("", None))


def analyse(transcript: Transcript) -> None:
    """Bring everything up to date with the keywords. People's decisions about findings stay."""
    table = airlines()
    lines = list(transcript.transmissions.prefetch_related("keywords"))
    said = [
        phraseology.Utterance(
            x.text, x.spans, x.stated_role, x.guessed_role, x.tagged_by == Tagger.PERSON
        )
        for x in lines
    ]
    conversation = phraseology.follow_conversation(said, transcript.profile, table)
    changed = []
    for line, utterance, role, callsign in zip(
        lines, said, conversation.roles, conversation.callsigns, strict=True
    ):
        commands = phraseology.commands_of(utterance, table)
        derived = role, callsign, [*map(asdict, commands)]
        if derived != (line.role, line.callsign, line.commands):
            line.role, line.callsign, line.commands = derived
            line.summary = "; ".join(in_words(x) for x in commands if x.type != "callsign")
            changed.append(line)
    # An upsert is many times quicker than bulk_update's CASE expressions.
    Transmission.objects.bulk_create(
        changed,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["role", "callsign", "commands", "summary"],
    )
    with locked(transcript.lesson) if transcript.lesson else nullcontext():
        _store_exchanges(transcript, lines, conversation.exchanges)


def _identity(finding: Finding) -> tuple[Any, ...]:
    exchange = finding.exchange
    what = finding.kind, finding.item, finding.expected, finding.heard
    return exchange.instruction_id, exchange.readback_id, *what


def _store_exchanges(
    transcript: Transcript, lines: list[Transmission], found: list[phraseology.Exchange]
) -> None:
    stored = Finding.objects.filter(exchange__transcript=transcript)
    earlier = {_identity(x): x for x in stored.select_related("exchange", "observation")}
    decided = Observation.objects.filter(lesson=transcript.lesson, source=Source.READBACK)
    unlinked = {row.evidence: row for row in decided.filter(finding=None)}
    transcript.exchanges.all().delete()
    student = phraseology.normal_callsign(transcript.callsign, airlines())
    if transcript.archived:
        student = ""
    exchanges = Exchange.objects.bulk_create(
        Exchange(
            transcript=transcript,
            instruction=lines[one.instruction],
            readback=None if one.readback is None else lines[one.readback],
            callsign=one.callsign,
            by_student=bool(student and one.callsign)
            and phraseology.same_aircraft(student, one.callsign)
            and (one.readback is None or not is_instructor(lines[one.readback].speaker)),
            verdict=one.check.verdict,
            items=one.check.items,
        )
        for one in found
    )
    findings, dropped = [], []
    for exchange, one in zip(exchanges, found, strict=True):
        for values in one.check.findings:
            finding = Finding(exchange=exchange, **asdict(values))
            if same := earlier.pop(_identity(finding), None):
                finding.pk, finding.dismissal = same.pk, same.dismissal
                finding.observation = same.observation
            observation = finding.observation
            if exchange.by_student and not observation:
                finding.observation = _suggest(transcript, finding, unlinked)
            elif observation and not exchange.by_student and observation.status == Status.SUGGESTED:
                dropped.append(observation.pk)
                finding.observation = None
            findings.append(finding)
    Finding.objects.bulk_create(findings)
    dropped += [gone.observation_id for gone in earlier.values() if gone.observation_id]
    Observation.objects.filter(pk__in=dropped, status=Status.SUGGESTED).delete()


def _suggest(
    transcript: Transcript, finding: Finding, unlinked: dict[str, Observation]
) -> Observation | None:
    readback = finding.exchange.readback
    if finding.kind not in BEHAVIOURS or finding.dismissal or not (readback and transcript.lesson):
        return None
    item = finding.item.replace("_", " ")
    evidence = f"{item}: {finding.expected or '–'} → {finding.heard or '–'} (“{readback.text}”)"
    # A finding that went away during an edit and came back takes up its old decision.
    return unlinked.pop(evidence, None) or Observation.objects.create(
        lesson=transcript.lesson,
        behaviour_id=BEHAVIOURS[finding.kind],
        sign=Sign.FAULT,
        status=Status.SUGGESTED,
        source=Source.READBACK,
        evidence=evidence,
    )
