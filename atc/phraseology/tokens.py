"""From a transmission's text to a list of known words, digits, letters and names."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from .records import Utterance

# These stand in `Token.word` for the open classes; what was said is in `Token.value`.
NUMBER, LETTER, NAME = "#", "@", "?"

HAN = re.compile(r"[\u3400-\u9fff〇]")
_PIECE = re.compile(
    r"(?P<digits>\d{1,2},\d\d0(?!\d)|\d+)"
    r"|(?P<point>(?<![^\W\d\u3400-\u9fff])(?<!\.)[.．](?=\d)"
    r"|(?<=\b1[123]\d),(?=\d)|(?<=\d )\.(?= \d))"
    r"|(?P<word>[^\W\d_\u3400-\u9fff]+(?:['’][A-Za-z]+)?|[\u3400-\u9fff°])"
    r"|(?P<pause>[,.;:!?，。、；：！？…\n])"
)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True)
class Token:
    word: str
    value: str
    start: int
    end: int
    raw: str = ""  # as written, in lower case
    label: str = ""
    span: int = -1  # which keyword span it lies in
    pause: bool = False  # punctuation comes before it

    @property
    def chinese(self) -> bool:
        return bool(HAN.match(self.raw))


def _load_phrases() -> dict[tuple[str, ...], tuple[str, str]]:
    tables = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))
    classes = {"digits": NUMBER, "letters": LETTER}
    return {
        tuple(piece[0] for piece in _PIECE.finditer(phrase.strip())): (classes.get(table, key), key)
        for table, entries in tables.items()
        for key, phrases in entries.items()
        for phrase in phrases.split(",")
    }


_PHRASES = _load_phrases()
_PREFIXES = {phrase[:length] for phrase in _PHRASES for length in range(1, len(phrase) + 1)}


def tokens_of(utterance: Utterance) -> list[Token]:
    pieces = list(_pieces(utterance))
    tokens, at = [], 0
    while at < len(pieces):
        token, length = _longest_phrase(pieces, at)
        at += length
        if token.word != "hesitation":
            tokens.append(token)
        elif token.label == "CALLSIGN" and utterance.text[token.start - 1 : token.start].strip():
            tokens.append(pieces[at - length])  # the "ER" of G-ER
    return tokens


def _pieces(utterance: Utterance) -> Iterator[Token]:
    text = utterance.text
    owners = [-1] * len(text)
    for index, (start, end, _) in enumerate(utterance.spans):
        start, end = max(start, 0), min(max(end, 0), len(text))
        owners[start:end] = [index] * (end - start)
    pause = False
    for match in _PIECE.finditer(text):
        if match.lastgroup == "pause":
            pause = True
            continue
        raw = unicodedata.normalize("NFKC", match[0]).lower().replace("’", "'").removesuffix("'s")
        if match.lastgroup == "digits":
            word, value = NUMBER, "".join(str(int(digit)) for digit in raw if digit != ",")
        elif match.lastgroup == "point":
            word, value = "point", "point"
        else:
            word, value = LETTER if _is_letter(match) else NAME, raw.upper()
        span = owners[match.start()]
        label = utterance.spans[span][2] if span >= 0 else ""
        yield Token(word, value, match.start(), match.end(), raw, label, span, pause)
        pause = False


def _is_letter(match: re.Match[str]) -> bool:
    return len(match[0]) == 1 and match[0].isascii()


def _longest_phrase(pieces: list[Token], at: int) -> tuple[Token, int]:
    first = pieces[at]
    found, length = first, 1
    phrase: tuple[str, ...] = ()
    for index in range(at, len(pieces)):
        piece = pieces[index]
        phrase += (piece.raw,)
        leaves_callsign = (piece.label == "CALLSIGN") != (first.label == "CALLSIGN")
        if phrase not in _PREFIXES or (index > at and (piece.pause or leaves_callsign)):
            break
        if phrase in _PHRASES:
            word, value = _PHRASES[phrase]
            found = replace(first, word=word, value=value, end=piece.end, raw=" ".join(phrase))
            length = len(phrase)
    return found, length
