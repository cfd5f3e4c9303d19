"""Transcripts as a conversation to read, and searching them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from aviation_eval.school.models import User
from classifier.models import Status

from .ml.spans import Range, words_of
from .models import Exchange, Keyword, Transcript, Transmission
from .phraseology import normal_callsign
from .services.airlines import airlines


class Piece(NamedTuple):
    text: str
    start: int
    end: int
    is_word: bool
    differs: bool


@dataclass
class Turn:
    line: Transmission
    differences: list[Range] = field(default_factory=list)
    # The exchanges that this line closes: as the readback, or as an unanswered instruction.
    exchanges: list[Exchange] = field(default_factory=list)

    @property
    def runs(self) -> list[tuple[str, list[Piece]]]:
        """The text as keywords and the stretches between them, each cut into words."""
        text = self.line.text
        labels = {span.start: span.label for span in self.line.spans}
        edges = {0, len(text), *(edge for span in self.line.spans for edge in span[:2])}
        cuts = edges | {edge for word in words_of(text) for edge in word}
        runs: list[tuple[str, list[Piece]]] = []
        for start, end in pairwise(sorted(cuts)):
            if start in edges:
                runs.append((labels.get(start, ""), []))
            differs = any(a < end and start < b for a, b in self.differences)
            piece = text[start:end]
            runs[-1][1].append(Piece(piece, start, end, not piece.isspace(), differs))
        return runs


def turns(transcript: Transcript, lines: Sequence[Transmission]) -> list[Turn]:
    found = {line.pk: Turn(line) for line in lines}
    exchanges = transcript.exchanges.filter(Q(instruction__in=found) | Q(readback__in=found))
    differences = defaultdict(list)
    for exchange in exchanges.select_related("instruction").prefetch_related(
        "findings__observation"
    ):
        if turn := found.get(exchange.readback_id or exchange.instruction_id):
            turn.exchanges.append(exchange)
        for finding in exchange.findings.all():
            if finding.status != Status.REJECTED:
                differences[exchange.instruction_id].append(finding.instruction_span)
                differences[exchange.readback_id or 0].append(finding.readback_span)
    for pk, turn in found.items():
        turn.differences = [span for span in differences[pk] if span]
    return list(found.values())


def search(user: User, callsign: str, unit: str, command: str) -> QuerySet[Transmission]:
    def keyword(words: str, *labels: str) -> Q:
        here = Keyword.objects.filter(transmission=OuterRef("pk"), label__in=labels)
        return Q(Exists(here.filter(text__icontains=words)))

    transcripts = Transcript.objects.visible_to(user).filter(archived=False)
    lines = Transmission.objects.filter(transcript__in=transcripts)
    if callsign:
        normal = normal_callsign(callsign, airlines()) or callsign
        lines = lines.filter(Q(callsign__icontains=normal) | keyword(callsign, "CALLSIGN"))
    if unit:
        lines = lines.filter(
            keyword(unit, "AREA") | Q(summary__icontains="frequency") & keyword(unit, "OBJECT")
        )
    for word in command.split():
        lines = lines.filter(Q(summary__icontains=word) | keyword(word, "ACTION", "OBJECT"))
    return lines.order_by("-transcript_id", "position")
