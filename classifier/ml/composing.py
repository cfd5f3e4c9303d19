"""Building whole comments out of single clauses and topics, afresh for each epoch."""

import random
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from aviation_eval.ml.text import HAN

from .corpus import CORPUS
from .labels import Clause, Example

FRAMES = tomllib.loads((CORPUS / "frames.toml").read_text(encoding="utf-8"))
ALONE = 0.4
LONG_CLAUSE = {"en": 90, "zh": 30}
_PUNCTUATION = re.compile(r"[,;:!，。；：！、]|\.(?!\d)")


def language_of(example: Example) -> str:
    return "zh" if HAN.search(example.text) else "en"


def join(parts: Iterable[Example | str]) -> Example:
    text = ""
    clauses: list[Clause] = []
    for part in parts:
        if isinstance(part, str):
            part = Example(part, [])
        shift = len(text)
        clauses += [Clause(start + shift, end + shift, tags) for start, end, tags in part.clauses]
        text += part.text
    return Example(text, clauses)


def compose(
    clauses: Sequence[Example], topics: Sequence[Example], rng: random.Random
) -> Iterator[Example]:
    """Use every clause and topic once: alone, in prose, or under headings."""
    for language in FRAMES:
        pool = [clause for clause in clauses if language_of(clause) == language]
        subjects = [topic for topic in topics if language_of(topic) == language]
        rng.shuffle(pool)
        rng.shuffle(subjects)
        short = []
        for clause in pool:
            if rng.random() < ALONE or len(clause.text) > LONG_CLAUSE[language]:
                yield clause
            else:
                short.append(_bare(clause))
        while subjects:
            items = _take(subjects, rng.randint(2, 7))
            items = [_signed(topic, rng.choice("+-")) for topic in items]
            if rng.random() < 0.4:
                yield _shared_verb(items, language, rng)
            else:
                yield _under_headings(items + _take(short, rng.randint(0, 4)), language, rng)
        while short:
            items = _take(short, rng.choice([2, 2, 3, 3, 4, 5]))
            style = _under_headings if rng.random() < 0.15 else _prose
            yield style(items, language, rng)


def without_punctuation(example: Example) -> Example:
    return example._replace(text=_PUNCTUATION.sub(" ", example.text))


def _take(pool: list[Example], count: int) -> list[Example]:
    return [pool.pop() for _ in range(min(count, len(pool)))]


def _bare(example: Example) -> Example:
    return example._replace(text=example.text.rstrip(".。"))


def _signed(topic: Example, sign: str) -> Example:
    start, end, codes = topic.clauses[0]
    return Example(topic.text, [Clause(start, end, tuple(code + sign for code in codes))])


def _sign(example: Example) -> str:
    signs = {label[-1] for label in example.clauses[0].labels}
    return signs.pop() if len(signs) == 1 else ""


def _prose(items: list[Example], language: str, rng: random.Random) -> Example:
    frames = FRAMES[language]
    usual = rng.choice(frames["separators"])
    parts: list[Example | str] = [items[0]]
    for before, item in pairwise(items):
        if {_sign(before), _sign(item)} == {"+", "-"} and rng.random() < 0.35:
            parts.append(rng.choice(frames["contrasts"]))
        else:
            parts.append(usual if rng.random() < 0.75 else rng.choice(frames["separators"]))
        parts.append(item)
    return join([*parts, rng.choice(["", frames["stop"]])])


def _by_sign(items: list[Example], rng: random.Random) -> list[tuple[str, list[Example]]]:
    rng.shuffle(items)
    order = ["", "+", "-"] if rng.random() < 0.75 else ["", "-", "+"]
    groups = [(sign, [item for item in items if _sign(item) == sign]) for sign in order]
    return [(sign, group) for sign, group in groups if group]


def _under_headings(items: list[Example], language: str, rng: random.Random) -> Example:
    frames = FRAMES[language]
    bullet = rng.choice(frames["bullets"])
    colon = rng.choice(frames["colons"])
    gap = "\n" if "\n" in bullet else rng.choice(["\n", frames["stop"] + " "])
    parts: list[Example | str] = []
    for sign, group in _by_sign(items, rng):
        if sign:
            parts += [rng.choice(frames["headings"][sign]), colon]
        for number, item in enumerate(group, 1):
            if number > 1 or "\n" in bullet or "#" in bullet:
                parts.append(bullet.replace("#", str(number)))
            parts.append(item)
        parts.append(gap)
    return join(parts[:-1])


def _shared_verb(items: list[Example], language: str, rng: random.Random) -> Example:
    frames = FRAMES[language]
    parts: list[Example | str] = []
    for sign, group in _by_sign(items, rng):
        before, after = rng.choice(frames["verbs"][sign]).split("_")
        first, *others = group
        members = [first, *others]
        # The verb belongs to the clause that it touches.
        members[0] = _widened(members[0], before, "")
        members[-1] = _widened(members[-1], "", after)
        for number, member in enumerate(members):
            if number:
                parts.append(frames["and"] if number == len(others) else frames["comma"])
            parts.append(member)
        parts.append(rng.choice([frames["stop"] + " ", "\n", *frames["contrasts"][:2]]))
    return join(parts[:-1])


def _widened(item: Example, before: str, after: str) -> Example:
    text = before + item.text + after
    return Example(text, [Clause(0, len(text), item.clauses[0].labels)])
