"""What the package takes in and hands back. All of it is JSON-ready through `asdict`."""

from collections.abc import Sequence
from dataclasses import dataclass

Range = tuple[int, int]
Value = int | float | str | None


@dataclass(frozen=True)
class Utterance:
    text: str
    spans: Sequence[tuple[int, int, str]]
    role: str = ""  # as the transcript states it
    role_hint: str = ""  # as the tagger guesses it
    corrected: bool = False  # a person set the spans, so words outside them give no command


@dataclass(frozen=True)
class Command:
    type: str
    value: Value
    unit: str = ""
    qualifier: str = ""
    readable: bool = True
    start: int = 0
    end: int = 0
    text: str = ""
    limit: str = ""  # "or less" or "or more"
    mood: str = ""  # empty for an instruction or its readback; else expect, request, passing...
    digits: str = ""  # as said, so that a bare number can be read again as another type
    inferred: str = ""  # "type" or "unit", when it was not said and comes from the value's shape


@dataclass(frozen=True)
class Finding:
    kind: str
    item: str
    expected: str
    heard: str
    instruction_span: Range | None
    readback_span: Range | None


@dataclass(frozen=True)
class Check:
    verdict: str
    findings: list[Finding]
    items: list[str]


@dataclass(frozen=True)
class Exchange:
    instruction: int
    readback: int | None
    callsign: str
    check: Check


@dataclass(frozen=True)
class Conversation:
    roles: list[str]
    callsigns: list[str]
    exchanges: list[Exchange]
