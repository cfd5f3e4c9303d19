"""How a clause's scores become suggestions."""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from .labels import Label, Reading

MOST = 3  # suggestions for one clause
RUNNERS_UP = 3


class ScoredClause(NamedTuple):
    start: int
    end: int
    # Logits, one for each behaviour.
    network: list[float]
    lexicon: list[float]
    signs: list[float]


def _sigmoid(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


@dataclass(frozen=True)
class Decision:
    """Every value is chosen on the validation set."""

    split_bonus: float = 0.0
    lexicon_share: float = 0.4
    best_threshold: float = 0.1
    extra_threshold: float = 0.3
    confidence_slope: float = 1.0
    confidence_shift: float = 0.0

    def read(
        self, clauses: Sequence[ScoredClause], codes: Sequence[str], retired: Set[str] = frozenset()
    ) -> Reading:
        reading, share = Reading(), self.lexicon_share
        for start, end, *scores in clauses:
            candidates = [
                ((1 - share) * network + share * lexicon, code, sign)
                for code, network, lexicon, sign in zip(codes, *scores, strict=True)
                if code not in retired
            ]
            ranked = sorted(candidates, reverse=True)[: MOST + RUNNERS_UP]
            labels = [
                Label(code, "+" if sign > 0 else "-", self._confidence(logit), start, end)
                for logit, code, sign in ranked
            ]
            count = self._count([_sigmoid(logit) for logit, *_ in ranked[:MOST]])
            reading.labels.extend(labels[:count])
            reading.runners_up.extend(labels[count : count + RUNNERS_UP])
        return reading

    def _count(self, ranked: Sequence[float]) -> int:
        if not ranked or ranked[0] < self.best_threshold:
            return 0
        return 1 + sum(score >= self.extra_threshold for score in ranked[1:])

    def _confidence(self, logit: float) -> float:
        return round(_sigmoid(logit * self.confidence_slope + self.confidence_shift), 3)
