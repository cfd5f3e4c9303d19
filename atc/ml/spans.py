"""Words, BIO tags and keyword spans, and the conversions between them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from aviation_eval.ml.markup import Span
from aviation_eval.ml.text import trim

STARTER = Path(__file__).parent.parent / "starter"
TYPES = ("CALLSIGN", "AREA", "ACTION", "OBJECT")
TAGS = ("O", *(f"{prefix}-{label}" for label in TYPES for prefix in "BI"))
ROLES = ("controller", "pilot")

# A run of letters, a number, or any other single character: Chinese goes character by character.
_WORD = re.compile(r"[^\W\d_\u3400-\u9fff]+|\d+(?:[.,]\d+)*|\S")

Range = tuple[int, int]


class Tagged(NamedTuple):
    text: str
    spans: list[Span]
    role: str = ""


def words_of(text: str) -> list[Range]:
    return [match.span() for match in _WORD.finditer(text)]


def tags_of(words: Sequence[Range], spans: Iterable[Span]) -> list[str]:
    tags = ["O"] * len(words)
    for start, end, label in spans:
        inside = [index for index, (a, b) in enumerate(words) if a < end and start < b]
        for index in inside:
            tags[index] = f"{'B' if index == inside[0] else 'I'}-{label}"
    return tags


def spans_of(words: Sequence[Range], tags: Sequence[str]) -> list[Span]:
    spans: list[Span] = []
    previous = "O"
    for (start, end), tag in zip(words, tags, strict=True):
        if tag.startswith("I-") and can_follow(previous, tag):
            spans[-1] = spans[-1]._replace(end=end)
        elif tag != "O":
            spans.append(Span(start, end, tag[2:]))
        previous = tag
    return spans


def trimmed(text: str, spans: Iterable[Span]) -> list[Span]:
    narrow = (Span(*trim(text, start, end), label) for start, end, label in spans)
    return [span for span in narrow if span.start < span.end]


def can_follow(previous: str, tag: str) -> bool:
    return not tag.startswith("I-") or previous[2:] == tag[2:]
