"""Tagged transcripts, in and out: doccano's JSON Lines, and BIO columns."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from django.utils.translation import gettext as _

from aviation_eval.errors import InputError
from aviation_eval.ml.markup import Span
from aviation_eval.ml.text import HAN
from aviation_eval.tables.items import at_line
from aviation_eval.tables.reading import line_error

from ..ml.spans import TAGS, Range, spans_of, tags_of, words_of
from .lines import Line
from .plain import Numbered, blocks

_NOTE = re.compile(r"# (text|speaker|time) = (.*)")


def spans_from_json(given: Any) -> list[Span]:
    """doccano's `[start, end, label]` lists or its entities, or the spans that `tag` prints."""
    spans = []
    for span in given if isinstance(given, list) else [None]:
        match span:
            case (
                [int(start), int(end), str(label)]
                | {"start": int(start), "end": int(end), "label": str(label)}
                | {"start_offset": int(start), "end_offset": int(end), "label": str(label)}
            ):
                spans.append(Span(start, end, label))
            case _:
                raise InputError(_("Each keyword must be [start, end, type]."))
    return spans


def doccano_lines(lines: Iterable[Line]) -> Iterator[str]:
    for line in lines:
        item = {"text": line.text, "label": line.spans, **_notes(line)}
        yield json.dumps(item, ensure_ascii=False) + "\n"


def _notes(line: Line) -> dict[str, str]:
    return {name: value for name in ("speaker", "time") if (value := getattr(line, name))}


def bio_lines(lines: Iterable[Line]) -> Iterator[str]:
    for line in lines:
        spans = line.spans or []
        edges = {edge for span in spans for edge in span[:2]}
        # A keyword may begin or end inside a word, and the columns must still be able to say so.
        words = [
            piece
            for start, end in words_of(line.text)
            for piece in pairwise(sorted({start, end, *(x for x in edges if start < x < end)}))
        ]
        for name, value in {**_notes(line), "text": line.text}.items():
            yield f"# {name} = {value}\n"
        for (start, end), tag in zip(words, tags_of(words, spans), strict=True):
            yield f"{line.text[start:end]}\t{tag}\n"
        yield "\n"


def is_bio(lines: Numbered) -> bool:
    rows = [
        text.split() for _number, text in lines[:50] if not text.startswith(("# ", "-DOCSTART"))
    ]
    # Registrations such as B-1234 and I-ABCD look like tags, so only our own tags count.
    return bool(rows) and all(len(row) > 1 and row[-1] in TAGS for row in rows)


def read_bio(lines: Numbered) -> list[Line]:
    return [_bio_line(block) for block in blocks(lines) if not block[0][1].startswith("-DOCSTART")]


def _bio_line(block: Numbered) -> Line:
    notes = {note[1]: note[2] for _number, row in block if (note := _NOTE.fullmatch(row))}
    text = notes.get("text", "")
    words: list[Range] = []
    tags = []
    for number, row in block:
        if _NOTE.fullmatch(row):
            continue
        word, *rest = row.split()
        if not rest or rest[-1] not in TAGS:
            raise line_error(number, _("Expected a word and one of the tags %s.") % " ".join(TAGS))
        if "text" not in notes:
            text += word if not text or HAN.search(text[-1] + word[0]) else f" {word}"
        start = text.find(word, words[-1][1] if words else 0)
        if start < 0:
            raise line_error(number, _("This word is not in the text above it."))
        words.append((start, start + len(word)))
        tags.append(rest[-1])
    with at_line(block[0][0]):
        return Line(text, notes.get("speaker", ""), notes.get("time", ""), spans_of(words, tags))
