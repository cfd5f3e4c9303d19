"""Reading a column of dates without guessing whether the day or the month comes first."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from django.utils.translation import gettext as _

from aviation_eval.errors import InputError

ORDERS = {"day-first": "DMY", "month-first": "MDY", "year-first": "YMD"}
_NUMERIC = re.compile(r"(\d{1,2})([./ -]) ?(\d{1,2})\2 ?\d{2,4}\b")
_ALL_SHORT = re.compile(r"\d\d-\d\d-\d\d")
_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?)(\d{1,2})\2(\d{1,2})(?:$|[T ])")


class AmbiguousDates(InputError):
    pass


def date_order(column: Iterable[str]) -> str:
    """The order in which the column must be read. Raises if both readings are possible."""
    doubtful, evidence = "", {}
    for text in column:
        if match := _NUMERIC.search(text := _plain(text)):
            first, second = int(match[1]), int(match[3])
            if _YEAR_FIRST.match(text):
                continue
            if _ALL_SHORT.fullmatch(text) and second <= 12 and first <= date.today().year % 100:
                raise AmbiguousDates(_("The date %s could start with the day or the year.") % text)
            if max(first, second) > 12:
                evidence["day-first" if first > 12 else "month-first"] = text
            elif first != second:
                doubtful = doubtful or text
    if len(evidence) > 1:
        raise InputError(
            _("The dates mix day-first (%(day)s) and month-first (%(month)s).")
            % {"day": evidence["day-first"], "month": evidence["month-first"]}
        )
    if doubtful and not evidence:
        raise AmbiguousDates(_("The date %s could be day-first or month-first.") % doubtful)
    return next(iter(evidence), "day-first")


@lru_cache(maxsize=20_000)
def read_date(text: str, order: str) -> date:
    text = _plain(text)
    if not text:
        raise InputError(_("The date is empty."))
    try:
        found = _parse(text, order)
    except (ValueError, OverflowError):
        found = None
    if not found or not 1950 <= found.year <= 2100:
        raise InputError(_("“%s” is not a date. Write it like 2026-03-14.") % text[:40])
    return found


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip()


def _parse(text: str, order: str) -> date | None:
    if (match := _YEAR_FIRST.match(text)) and (match[2] or match.end(4) == 8):
        return date(int(match[1]), int(match[3]), int(match[4]))
    if text.isdigit() or len(text) > 60:
        return None
    # dateparser would quietly swap a day and a month that do not fit the order.
    if (match := _NUMERIC.match(text)) and int(match[1 if order == "month-first" else 3]) > 12:
        return None
    import dateparser  # slow to import, and most files never need it

    parsed = dateparser.parse(
        text,
        languages=["en", "zh"],
        settings={
            "DATE_ORDER": "YMD" if re.match(r"\d{4}|\d\d年", text) else ORDERS[order],
            "STRICT_PARSING": True,
            "PARSERS": ["absolute-time"],
        },
    )
    return parsed.date() if parsed else None
