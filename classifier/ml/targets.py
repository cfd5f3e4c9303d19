"""Turning a labelled example into tokens and what the network should say about them."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

from aviation_eval.ml.encoder import Encoder, Tokens
from aviation_eval.ml.text import HAN

from .labels import Example
from .network import BEGIN, INSIDE, OUTSIDE
from .reading import as_read, pronoun_for

NAMED = 0.3
TYPO = 0.08
BEGIN_OR_INSIDE = 3
_JOINT = re.compile(r"(?:[,;.] | and | but |[，；。])(?:and |but |then )?(?=.)")
_WORD = re.compile(r"[a-z]{5,}")

Replacement = tuple[int, int, str]


@dataclass
class Target:
    ids: list[int]
    boundaries: list[int]
    is_name: list[bool]
    clauses: list[tuple[int, int, tuple[str, ...]]]  # token ranges

    def __len__(self) -> int:
        return len(self.ids)


class TargetMaker:
    """Swaps names in and adds typos on the way, so that neither sways the network."""

    def __init__(self, encoder: Encoder, names: Sequence[str]) -> None:
        self.encoder = encoder
        self.chinese = [name for name in names if HAN.search(name)]
        self.latin = [name.lower() for name in names if not HAN.search(name)]
        latin = "|".join(name for name in names if not HAN.search(name))
        name = rf"\b(?:{latin})(?: (?:{latin}))?\b|{'|'.join(self.chinese)}"
        subject = r"(?i:\b(?:s?he|(?:the )?student)\b(?!['’s]))|(?<!其)[他她](?![们人])|该生|^学员"
        self.people = re.compile(rf"(?P<name>{name})|(?P<his>\b[Hh]is\b)|{subject}", re.ASCII)

    def __call__(self, examples: Sequence[Example], rng: random.Random) -> list[Target]:
        changes = [self._people(example.text, rng) for example in examples]
        tokens = self.encoder.tokenize(
            [
                as_read(example.text, [*_typos(example.text, rng), *hidden, *names])
                for example, (hidden, names) in zip(examples, changes, strict=True)
            ]
        )
        return [
            _target(example, item, names)
            for example, item, (_, names) in zip(examples, tokens, changes, strict=True)
        ]

    def _people(self, text: str, rng: random.Random) -> tuple[list[Replacement], list[Replacement]]:
        """Names to hide behind a pronoun, and names to put in."""
        matches = list(self.people.finditer(text))
        if rng.random() > NAMED:
            return [pronoun_for(text, match.span()) for match in matches if match["name"]], []
        names = []
        for match in matches:
            if match["name"] or match is matches[0]:
                if HAN.search(match[0]):
                    name = rng.choice(self.chinese)
                else:
                    name = " ".join(rng.sample(self.latin, rng.choice([1, 1, 1, 2])))
                    if rng.random() < 0.3:
                        # A made-up name, so that the network goes by position and not by memory.
                        name = name[: rng.randint(2, 4)] + rng.choice(self.latin)[-4:]
                names.append((*match.span(), name + ("'s" if match["his"] else "")))
        return [], names


def _typos(text: str, rng: random.Random) -> list[Replacement]:
    words = list(_WORD.finditer(text))
    if not words or rng.random() > TYPO:
        return []
    word = rng.choice(words)
    at = rng.randrange(word.start() + 1, word.end() - 1)
    return [(at, at + 2, rng.choice([text[at + 1] + text[at], text[at], text[at + 1]]))]


def _target(example: Example, tokens: Tokens, names: list[Replacement]) -> Target:
    def overlapping(start: int, end: int) -> list[int]:
        return [i for i, (a, b) in enumerate(tokens.ranges) if a < end and start < b]

    target = Target(tokens.ids, [OUTSIDE] * len(tokens.ids), [False] * len(tokens.ids), [])
    for start, end, _ in names:
        for index in overlapping(start, end):
            target.is_name[index] = True
    for start, end, labels in example.clauses:
        if inside := overlapping(start, end):
            first, stop = inside[0], inside[-1] + 1
            target.clauses.append((first, stop, labels))
            if labels:
                target.boundaries[first:stop] = [BEGIN] + [INSIDE] * (stop - first - 1)
            # A line with two behaviours may be two clauses. It must not teach joining them.
            for joint in _JOINT.finditer(example.text, start, end) if len(labels) > 1 else ():
                for index in overlapping(joint.end(), joint.end() + 1):
                    target.boundaries[index] = BEGIN_OR_INSIDE
    return target
