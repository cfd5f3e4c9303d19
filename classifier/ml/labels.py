"""What the classifier learns from and what it answers."""

import csv
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

STARTER = Path(__file__).parent.parent / "starter"


class Clause(NamedTuple):
    start: int
    end: int
    labels: tuple[str, ...]  # such as "FPM.2-"; empty where the clause judges nothing


class Example(NamedTuple):
    text: str
    clauses: list[Clause]


@dataclass(frozen=True)
class Label:
    code: str
    sign: str
    confidence: float
    start: int
    end: int


@dataclass(frozen=True)
class Reading:
    labels: list[Label] = field(default_factory=list)
    runners_up: list[Label] = field(default_factory=list)


def built_in_behaviours() -> list[dict[str, str]]:
    with (STARTER / "behaviours.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def code_of(label: str) -> str:
    return label.rstrip("+-")
