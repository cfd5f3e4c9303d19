"""One transmission as a file gives it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from django.utils.translation import gettext as _

from aviation_eval.errors import InputError, check_text
from aviation_eval.ml.markup import Span

from ..ml.spans import TYPES

MAX_TRANSMISSION = 10_000
_INSTRUCTOR = re.compile(r"(?i)\b(?:instructor|cfi|fi|examiner)\b|教员|教官")
_PILOT = re.compile(
    r"(?i)\b(?:pilot|plt|student|aircraft|acft|a/c|crew|captain|p|pic|fo)\d?\b|飞行员|机组|学员|机长"
)
_CONTROLLER = re.compile(
    r"(?i)\b(?:atco?|atis|control(?:ler)?|ctl|c|tower|twr|ground|gnd|approach|app|departure|dep"
    r"|cent(?:er|re)|ctr|radar|delivery|clearance|director|apron|information)\d?\b"
    r"|管制|塔台|地面|进近|区调|区域|放行"
)


@dataclass
class Line:
    text: str
    speaker: str = ""
    time: str = ""
    spans: list[Span] | None = None  # None where the file carries no tags

    def __post_init__(self) -> None:
        # One space for each character, so that offsets hold.
        self.text = re.sub(r"[\r\n\x85\u2028\u2029]", " ", check_transmission(self.text))
        check_text(self.speaker, _("The speaker"), 60, allow_empty=True)
        check_text(self.time, _("The time"), 40, allow_empty=True)
        if self.spans is not None:
            self.spans = checked_spans(self.text, self.spans)


def check_transmission(text: object) -> str:
    return check_text(text, _("The transmission"), MAX_TRANSMISSION)


def checked_spans(text: str, spans: Iterable[Span]) -> list[Span]:
    spans = sorted(spans)
    for start, end, label in spans:
        if label not in TYPES:
            raise InputError(_("A keyword's type is one of %s.") % ", ".join(TYPES))
        if not (0 <= start < end <= len(text) and text[start:end].strip()):
            raise InputError(_("The keyword at %s covers no words of the text.") % f"{start}–{end}")
    if any(one.end > following.start for one, following in pairwise(spans)):
        raise InputError(_("Two keywords overlap."))
    return spans


def is_instructor(speaker: str) -> bool:
    return bool(_INSTRUCTOR.search(speaker))


def role_of(speaker: str) -> str:
    """What a speaker's name says about their role. A callsign says nothing certain."""
    if re.search(r"\d\d|\b[A-Z]-[A-Z]{2}", speaker) and not re.search("(?i)pilot", speaker):
        return ""
    if is_instructor(speaker) or _PILOT.search(speaker):
        return "pilot"
    return "controller" if _CONTROLLER.search(speaker) else ""
