"""Precision, recall and F1 over sets of labels or spans."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from statistics import fmean
from typing import Any, TypeVar

Item = TypeVar("Item", bound=Hashable)


def _scores(right: int, predicted: int, expected: int) -> dict[str, float]:
    return {
        "precision": right / max(predicted, 1),
        "recall": right / max(expected, 1),
        "f1": 2 * right / max(predicted + expected, 1),
        "support": expected,
    }


def set_scores(
    expected: Sequence[Set[Item]],
    predicted: Sequence[Set[Item]],
    label_of: Callable[[Item], str] = str,
) -> dict[str, Any]:
    """Micro, macro and per-label scores, and the share of exact matches.

    The macro average is over the labels that were expected or predicted at least once.
    """
    pairs = list(zip(expected, predicted, strict=True))
    right = Counter(label_of(item) for want, got in pairs for item in want & got)
    given = Counter(label_of(item) for _, got in pairs for item in got)
    wanted = Counter(label_of(item) for want, _ in pairs for item in want)
    labels = {
        label: _scores(right[label], given[label], wanted[label])
        for label in sorted(given | wanted)
    }
    return {
        "micro": _scores(right.total(), given.total(), wanted.total()),
        "macro": {
            measure: share(scores[measure] for scores in labels.values())
            for measure in ("precision", "recall", "f1")
        },
        "exact_match": share(want == got for want, got in pairs),
        "labels": labels,
    }


def share(values: Iterable[float]) -> float:
    return fmean(list(values) or [0])


def calibration_error(outcomes: Sequence[tuple[float, bool]], bins: int = 10) -> float:
    """Expected calibration error of (confidence, was right) pairs, in bins of equal width."""
    gaps = [0.0] * bins
    for confidence, right in outcomes:
        gaps[min(int(confidence * bins), bins - 1)] += confidence - right
    return sum(map(abs, gaps)) / max(len(outcomes), 1)


def score_table(rows: dict[str, dict[str, float]]) -> str:
    lines = [f"{'':32}precision  recall     F1  support"]
    lines += [
        f"{name:32}{row['precision']:9.3f}{row['recall']:8.3f}{row['f1']:7.3f}"
        f"{row.get('support', ''):>9}"
        for name, row in rows.items()
    ]
    return "\n".join(lines)
