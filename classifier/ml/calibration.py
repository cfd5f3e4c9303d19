"""Choosing thresholds and calibrating confidences, on text that was not trained on."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import torch
from sklearn.linear_model import LogisticRegression

from .decision import Decision
from .evaluation import evaluate, outcomes
from .labels import Example, Reading
from .model import CommentClassifier

LEXICON_SHARES = (0.3, 0.4, 0.5, 0.6)
BEST_THRESHOLDS = (0.05, 0.1, 0.15)
EXTRA_THRESHOLDS = (0.15, 0.2, 0.25, 0.3, 0.4)


def choose_decision(classifier: CommentClassifier, validation: Sequence[Example]) -> Decision:
    """The settings with the best F1 of behaviour with sign, then Platt scaling."""
    texts = [example.text for example in validation]
    scored = list(zip(texts, classifier.score(texts), strict=True))

    def readings(decision: Decision) -> list[Reading]:
        return [decision.read(text, clauses, classifier.codes) for text, clauses in scored]

    grid = product(LEXICON_SHARES, BEST_THRESHOLDS, EXTRA_THRESHOLDS)
    best = max(
        (Decision(*values) for values in grid),
        key=lambda decision: evaluate(validation, readings(decision))["signed"]["micro"]["f1"],
    )
    pairs = outcomes(validation, readings(best))
    if len({right for _, right in pairs}) < 2:
        return best
    confidences, right = torch.tensor(pairs).T
    line = LogisticRegression().fit(confidences.logit(eps=5e-4)[:, None].numpy(), right.numpy())
    slope, shift = (round(float(value), 3) for value in (line.coef_[0, 0], line.intercept_[0]))
    return replace(best, confidence_slope=slope, confidence_shift=shift)
