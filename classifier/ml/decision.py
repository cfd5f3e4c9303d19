"""How a clause's scores become suggestions."""

import math
import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from .labels import Label, Reading

MOST = 3  # suggestions for one clause
RUNNERS_UP = 3
_SAME_SENTENCE = re.compile(r"[^.。;；\n]{0,7}")


class ScoredClause(NamedTuple):
    start: int
    end: int
    # Logits, one for each behaviour.
    network: list[float]
    lexicon: list[float]
    signs: list[float]


class _Ranked(NamedTuple):
    start: int
    end: int
    candidates: list[tuple[float, str, str]]  # logit, code and sign, best first

    def continues(self, earlier: "_Ranked", text: str) -> bool:
        """Two pieces of one sentence that say the same thing are one piece of evidence."""
        same = self.candidates[0][1:] == earlier.candidates[0][1:]
        return same and bool(_SAME_SENTENCE.fullmatch(text, earlier.end, self.start))

    def joined_to(self, earlier: "_Ranked") -> "_Ranked":
        best = {one[1]: one for one in sorted(earlier.candidates + self.candidates)}
        return _Ranked(earlier.start, self.end, sorted(best.values(), reverse=True))


def _sigmoid(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


@dataclass(frozen=True)
class Decision:
    """Every value is chosen on the validation set."""

    lexicon_share: float = 0.4
    best_threshold: float = 0.1
    extra_threshold: float = 0.3
    confidence_slope: float = 1.0
    confidence_shift: float = 0.0

    def read(
        self,
        text: str,
        clauses: Sequence[ScoredClause],
        codes: Sequence[str],
        retired: Set[str] = frozenset(),
    ) -> Reading:
        ranked: list[_Ranked] = []
        for clause in clauses:
            one = self._ranked(clause, codes, retired)
            if self._count(one):
                ranked.append(
                    one.joined_to(ranked.pop())
                    if ranked and one.continues(ranked[-1], text)
                    else one
                )
        surest = {
            x[1:]: x[0]
            for x in sorted(x for one in ranked for x in one.candidates[: self._count(one)])
        }
        reading = Reading()
        for one in ranked:
            count = self._count(one)
            for place, (logit, code, sign) in enumerate(one.candidates[: count + RUNNERS_UP]):
                label = Label(code, sign, self._confidence(logit), one.start, one.end)
                if place >= count:
                    reading.runners_up.append(label)
                # An unlikely repeat of a label that has better evidence elsewhere only costs a tap.
                elif logit >= min(surest[code, sign], 0):
                    reading.labels.append(label)
        return reading

    def _ranked(self, clause: ScoredClause, codes: Sequence[str], retired: Set[str]) -> _Ranked:
        start, end, *scores = clause
        share = self.lexicon_share
        candidates = [
            ((1 - share) * network + share * lexicon, code, "+" if sign > 0 else "-")
            for code, network, lexicon, sign in zip(codes, *scores, strict=True)
            if code not in retired
        ]
        return _Ranked(start, end, sorted(candidates, reverse=True)[: MOST + RUNNERS_UP])

    def _count(self, clause: _Ranked) -> int:
        """How many of the clause's candidates to suggest."""
        ranked = [_sigmoid(logit) for logit, *_ in clause.candidates[:MOST]]
        if not ranked or ranked[0] < self.best_threshold:
            return 0
        return 1 + sum(score >= self.extra_threshold for score in ranked[1:])

    def _confidence(self, logit: float) -> float:
        return round(_sigmoid(logit * self.confidence_slope + self.confidence_shift), 3)
