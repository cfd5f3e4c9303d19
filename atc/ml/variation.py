"""Multiplying transmissions: other callsigns, units and values, said and written in other ways."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from aviation_eval.ml.markup import Span
from aviation_eval.ml.text import HAN

from .spans import Tagged, trimmed

DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
RADIO_DIGITS = {"three": "tree", "five": "fife", "nine": "niner"}
CHINESE_DIGITS = "洞幺两三四五六拐八九"
ALPHABET = [
    "alfa",
    "bravo",
    "charlie",
    "delta",
    "echo",
    "foxtrot",
    "golf",
    "hotel",
    "india",
    "juliett",
    "kilo",
    "lima",
    "mike",
    "november",
    "oscar",
    "papa",
    "quebec",
    "romeo",
    "sierra",
    "tango",
    "uniform",
    "victor",
    "whiskey",
    "x-ray",
    "yankee",
    "zulu",
]
HESITATIONS = {False: ("uh", "er", "ah", "eh", "um", "erm"), True: ("呃", "嗯", "那个", "啊")}
SPELLED_OUT = {
    r"\bFL ?(?=\d)": "flight level ",
    r"(?<=\d\d)L\b": " left",
    r"(?<=\d\d)R\b": " right",
    r"(?<=\d) ?ft\b": " feet",
    r"(?<=\d) ?kts?\b": " knots",
}

# The first digit of a value says what kind of value it is, so it stays.
_LATER_DIGIT = re.compile(
    "(?:{})(?:{})\\b".format("|".join(f"(?<={x} )" for x in DIGITS), "|".join(DIGITS[1:])), re.I
)
_PARAMETER_NAME = re.compile(
    r"(?i)^(?:flight level|level|altitude|heading|speed|runway|qnh|altimeter"
    r"|高度|航向|速度|跑道|修正海压)"
    rf" ?(?=\d|[{CHINESE_DIGITS}]|(?:{'|'.join(DIGITS)})\b)"
)


class Piece(NamedTuple):
    text: str
    label: str  # empty outside the keywords


def split(line: Tagged) -> list[Piece]:
    pieces, position = [], 0
    for start, end, label in line.spans:
        pieces += [Piece(line.text[position:start], ""), Piece(line.text[start:end], label)]
        position = end
    return [*pieces, Piece(line.text[position:], "")]


def assemble(pieces: Iterable[Piece], role: str) -> Tagged:
    text, spans = "", []
    for piece, label in pieces:
        if label:
            spans.append(Span(len(text), len(text) + len(piece), label))
        text += piece
    return Tagged(text, trimmed(text, spans), role)


class Variations:
    def __init__(self, lines: Sequence[Tagged], operators: Sequence[str]) -> None:
        self.lines = lines
        self.seen: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for line in lines:
            for text, label in split(line):
                self.seen[label, _is_chinese(text)].append(text)
        for name in operators:
            self.seen["operator", _is_chinese(name)].append(name)

    def draw(self, rng: random.Random) -> Iterator[Tagged]:
        """One variation of every line."""
        for line in self.lines:
            chinese = _is_chinese(line.text)
            pieces, role = self._swap(line, rng), line.role
            if rng.random() < 0.25:
                pieces = rng.choice([_clipped, _clipped, _repeated, _callsign_moved])(pieces, rng)
            other = rng.choice(self.lines)
            if rng.random() < 0.1 and _is_chinese(other.text) == chinese:
                pieces += [Piece(" ", ""), *self._swap(other, rng)]
                role = role if role == other.role else ""
            if rng.random() < 0.3:
                pieces = [Piece(_spoken(text, chinese, rng), label) for text, label in pieces]
            if rng.random() < 0.4:
                gap = rng.choice(["", " "]) if chinese else " "
                pieces = [Piece(_unpunctuated(text, gap), label) for text, label in pieces]
            if rng.random() < 0.08:
                at = rng.randrange(0, len(pieces))
                filler = rng.choice(HESITATIONS[chinese])
                pieces.insert(at, Piece(filler if chinese else f" {filler} ", ""))
            yield assemble(pieces, role)

    def _swap(self, line: Tagged, rng: random.Random) -> list[Piece]:
        pieces = []
        for text, label in split(line):
            chinese = _is_chinese(text)
            if label == "CALLSIGN" and rng.random() < 0.3:
                text = self._airline_callsign(chinese, _is_spoken(line.text), rng)
            elif label in ("CALLSIGN", "AREA") and rng.random() < 0.3:
                text = rng.choice(self.seen[label, chinese])
            if label and rng.random() < 0.5:
                text = re.sub(r"(?<=\d)[1-9]", lambda _: rng.choice("123456789"), text)
                text = _LATER_DIGIT.sub(lambda _: rng.choice(DIGITS[1:]), text)
            pieces.append(Piece(text, label))
        return pieces

    def _airline_callsign(self, chinese: bool, spoken: bool, rng: random.Random) -> str:
        operator = rng.choice(self.seen["operator", chinese] or [""])
        number = str(rng.randrange(1, 10 ** rng.choice([4] if chinese else [1, 2, 3, 3, 4])))
        if chinese:
            return operator + number
        letters = rng.sample(ALPHABET, rng.choice([0, 0, 1, 2])) if len(number) < 4 else []
        if rng.random() < 0.15 and len(number) + len(letters) > 2:
            operator = ""
        if spoken:
            return " ".join([operator, *(DIGITS[int(digit)] for digit in number), *letters])
        return f"{operator} {number}" + "".join(letter[0] for letter in letters)


def _spaced(keywords: Iterable[Piece]) -> list[Piece]:
    return [piece for keyword in keywords for piece in (keyword, Piece(" ", ""))]


def _clipped(pieces: list[Piece], rng: random.Random) -> list[Piece]:
    """A hurried readback: values side by side, with few verbs or names between them."""
    if sum(piece.label == "OBJECT" for piece in pieces) < 2:
        return pieces
    kept = [x for x in pieces if x.label and (x.label != "ACTION" or rng.random() < 0.3)]
    return _spaced(
        Piece(_PARAMETER_NAME.sub("", text) if rng.random() < 0.5 else text, label)
        for text, label in kept
    )


def _repeated(pieces: list[Piece], rng: random.Random) -> list[Piece]:
    at = rng.choice([index for index, piece in enumerate(pieces) if piece.label] or [0])
    return [*pieces[:at], *_spaced([pieces[at]]), *pieces[at:]]


def _callsign_moved(pieces: list[Piece], rng: random.Random) -> list[Piece]:
    callsigns = [piece for piece in pieces if piece.label == "CALLSIGN"][:1]
    rest = [piece for piece in pieces if piece not in callsigns]
    if callsigns == pieces[1:2]:
        return [*rest, Piece(" ", ""), *callsigns]
    return [*_spaced(callsigns), *rest]


def _is_chinese(text: str) -> bool:
    return bool(HAN.search(text))


def _is_spoken(text: str) -> bool:
    return not re.search(r"\d", text)


def _unpunctuated(text: str, gap: str) -> str:
    return re.sub(r"(?:[，。、；！？;!?]|[,.](?!\d)) ?", gap, text)


def _spoken(text: str, chinese: bool, rng: random.Random) -> str:
    if chinese:
        text = re.sub(r"(?<=\d)\.(?=\d)", "点", text)
        return re.sub("[0-9]", lambda digit: CHINESE_DIGITS[int(digit[0])], text)
    for pattern, words in SPELLED_OUT.items():
        text = re.sub(pattern, words, text)
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text)
    text = re.sub(r"(?<=\d)\.(?=\d)", rng.choice([" decimal ", " point ", " "]), text)
    text = re.sub(
        r"(?<=\d)[A-Z]{1,2}\b|\b[A-Z](?=\d)",
        lambda letters: "".join(f" {ALPHABET[ord(letter) - ord('A')]} " for letter in letters[0]),
        text,
    )
    text = re.sub(r"\b(\d\d?)000\b", r"\1 thousand", text)
    text = re.sub(r"\b(\d\d?)([1-9])00\b", r"\1 thousand \2 hundred", text)
    said = RADIO_DIGITS if rng.random() < 0.15 else {}
    words_for = [said.get(word, word) for word in DIGITS]
    return re.sub(" +", " ", re.sub("[0-9]", lambda digit: f" {words_for[int(digit[0])]} ", text))
