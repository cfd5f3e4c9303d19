"""The corpora's inline markup: `{LABEL|marked text}`."""

import re
from typing import NamedTuple

_MARK = re.compile(r"\{([^{}|]+)\|([^{}]+)\}")


class Span(NamedTuple):
    start: int
    end: int
    label: str


def parse_markup(marked: str) -> tuple[str, list[Span]]:
    """Return the plain text and the spans marked in it."""
    text, *rest = _MARK.split(marked)
    spans = []
    for label, inside, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        spans.append(Span(len(text), len(text) + len(inside), label))
        text += inside + after
    return text, spans
