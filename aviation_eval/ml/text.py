"""Rewriting text for an encoder without losing track of where each character came from."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

HAN = re.compile(r"[\u3400-\u9fff]")


class Rewritten(NamedTuple):
    text: str
    origins: list[tuple[int, int]]  # for each character, the stretch of the source it stands for

    def source_range(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start][0], self.origins[end - 1][1]

    def standing_for(self, start: int, end: int) -> str:
        """The part of the text that came from source[start:end]."""
        return self.text[bisect_left(self.origins, (start,)) : bisect_left(self.origins, (end,))]


def fold(source: str, replacements: Iterable[tuple[int, int, str]] = ()) -> Rewritten:
    """Lower-case `source`, fold full-width forms and apply the replacements.

    Of two replacements that overlap, the one that starts first wins.
    """
    pieces: list[str] = []
    origins: list[tuple[int, int]] = []
    position = 0
    for start, end, replacement in [*sorted(replacements), (len(source), len(source), "")]:
        if start < position:
            continue
        for index in range(position, start):
            piece = unicodedata.normalize("NFKC", source[index]).lower()
            pieces.append(piece)
            origins += [(index, index + 1)] * len(piece)
        pieces.append(replacement)
        origins += [(start, end)] * len(replacement)
        position = end
    return Rewritten("".join(pieces), origins)


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """Shrink a range until it neither starts nor ends with a space or a punctuation mark."""

    def is_padding(character: str) -> bool:
        return unicodedata.category(character)[0] in "PZC" and character != "%"

    while start < end and is_padding(text[start]):
        start += 1
    while start < end and is_padding(text[end - 1]):
        end -= 1
    return start, end
