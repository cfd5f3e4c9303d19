"""The form in which the network sees a comment: lower case, with no hint of who it is about."""

import re
from collections.abc import Iterable

from aviation_eval.ml.text import HAN, Rewritten, fold

Range = tuple[int, int]

_REWRITES = {
    re.compile(pattern, re.IGNORECASE | re.ASCII): replacement
    for pattern, replacement in {
        r"\b(?:she|they)\b": "he",
        r"\b(?:him|hers?|them|theirs?)\b": "his",
        r"\b(?:herself|themsel(?:f|ves))\b": "himself",
        r"\b(?:mrs?|ms)\b\.? ": "",
        "她": "他",
        "[’‘]": "'",
        # The tokenizer drops line breaks, but they end clauses and headings.
        r"(?<!\s)[ \t]*[\r\n]\s*": " ¶ ",
    }.items()
}


def as_read(text: str, replacements: Iterable[tuple[int, int, str]] = ()) -> Rewritten:
    chosen = {
        match.start(): (match.end(), replacement)
        for pattern, replacement in _REWRITES.items()
        for match in pattern.finditer(text)
    }
    chosen |= {start: (end, replacement) for start, end, replacement in replacements}
    return fold(text, [(start, *rest) for start, rest in chosen.items()])


def pronoun_for(text: str, name: Range) -> tuple[int, int, str]:
    """The replacement that hides a name."""
    start, end = name
    if HAN.search(text[max(start - 1, 0) : end + 1]):
        return start, end, "他"
    if text[end : end + 2] in ("'s", "’s"):
        return start, end + 2, "his"
    return start, end, "he"


def whole_names(text: str, pieces: Iterable[Range]) -> list[Range]:
    """Grow tokens that look like parts of names into whole words, and join neighbours."""

    def in_word(index: int) -> bool:
        return 0 <= index < len(text) and text[index].isalpha() and not HAN.match(text[index])

    names: list[Range] = []
    for start, end in pieces:
        if not any(map(str.isalpha, text[start:end])) or text[start - 1 : end] in ("'s", "’s"):
            continue
        while in_word(start) and in_word(start - 1):
            start -= 1
        while in_word(end - 1) and in_word(end):
            end += 1
        if names and text[names[-1][1] : start] in ("", " ", "-", "'", "’", "·"):
            start = names.pop()[0]
        names.append((start, end))
    return names
