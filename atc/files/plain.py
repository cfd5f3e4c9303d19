"""Transcripts as text: plain lines, with or without times and speakers, and subtitles."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from aviation_eval.tables.items import at_line
from aviation_eval.tables.reading import line_error

from .lines import Line, role_of

_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d+)?"
_CUE = re.compile(rf"\s*({_CLOCK})\s*-->\s*{_CLOCK}")
# "2:00" alone could be a clock position, so a bare time needs seconds or two-digit hours.
_TIME = re.compile(
    rf"\s*(?:[\[(]({_CLOCK})Z?(?:\s*-->\s*{_CLOCK})?[\])]|(?=\d\d:|\d:\d\d:)({_CLOCK})Z?(?=\s))[\s–-]*"
)
_SPEAKER = re.compile(
    r"\s*(?:\[([^\[\]]{1,40})\]:?|([^\s:：,，][^:：,，]{0,39})(?::(?!\d)|：))\s*(?=\S)"
)
Numbered = list[tuple[int, str]]


class _Raw(NamedTuple):
    line: int
    text: str
    time: str = ""
    speaker: str = ""


def is_subtitles(lines: Numbered) -> bool:
    return any(text.startswith("WEBVTT") or _CUE.match(text) for _, text in lines[:3])


def read_plain(lines: Numbered) -> list[Line]:
    raws = []
    for number, text in lines:
        time = _TIME.match(text)
        raws.append(
            _Raw(number, text[time.end() :], time[1] or time[2]) if time else _Raw(number, text)
        )
    return _with_speakers(raws)


def read_subtitles(lines: Numbered) -> list[Line]:
    raws = []
    for block in blocks(lines):
        if re.match(r"WEBVTT|NOTE\b|STYLE\b|REGION\b", block[0][1]) and not _cue_starts(block):
            continue
        starts = _cue_starts(block)
        if not starts or (starts[0] > 1 and not block[0][1].startswith("WEBVTT")):
            at = block[1 if len(block) > 1 and block[0][1].strip().isdigit() else 0][0]
            raise line_error(at, _("A subtitle needs times such as 00:00:01,000 --> 00:00:03,000."))
        for start, stop in zip(starts, [*starts[1:], None], strict=True):
            body = [text.strip() for _number, text in block[start + 1 : stop]]
            if stop and body and body[-1].isdigit():
                body.pop()  # the next cue's number, where the blank line is missing
            text = " ".join(body)
            voice = re.match(r"<v[^ >]* ([^>]+)>", text)
            text = html.unescape(re.sub(r"</?(?:[biuvc]|font|lang|\d[\d:.]+)\b[^<>]*>", "", text))
            if text.strip():
                number, times = block[start]
                raws.append(
                    _Raw(number, text, times.split("-->")[0].strip(), voice[1] if voice else "")
                )
    return _with_speakers(raws)


def _cue_starts(block: Numbered) -> list[int]:
    return [index for index, (_number, text) in enumerate(block) if _CUE.match(text)]


def blocks(lines: Numbered) -> Iterator[Numbered]:
    """Runs of lines with no blank one between them."""
    block: Numbered = []
    for line in lines:
        if block and line[0] != block[-1][0] + 1:
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _with_speakers(raws: list[_Raw]) -> list[Line]:
    """A word before a colon is a speaker if it names a role, or if such roles label the file."""
    prefixes = [None if raw.speaker else _SPEAKER.match(raw.text) for raw in raws]
    names = [(match[1] or match[2]).strip() if match else "" for match in prefixes]
    labelled = sum(map(bool, names)) > max(len(raws) * 0.6, 1)
    lines = []
    for raw, prefix, name in zip(raws, prefixes, names, strict=True):
        with at_line(raw.line):
            if prefix and (labelled or (role_of(name) and len(name.split()) == 1)):
                lines.append(Line(raw.text[prefix.end() :].strip(), name, raw.time))
            else:
                lines.append(Line(raw.text.strip(), raw.speaker, raw.time))
    return lines
