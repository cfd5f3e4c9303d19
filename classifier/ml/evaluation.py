"""Scoring the classifier's readings against labelled comments."""

from collections.abc import Sequence
from typing import Any

from aviation_eval.ml.metrics import calibration_error, score_table, set_scores, share

from .labels import Clause, Example, Label, Reading, code_of

SAME_CLAUSE = 0.5


def overlap(label: Label, clause: Clause) -> float:
    """Intersection over union."""
    shared = min(label.end, clause.end) - max(label.start, clause.start)
    return max(shared, 0) / (max(label.end, clause.end) - min(label.start, clause.start))


def labels_of(example: Example) -> set[str]:
    return {label for clause in example.clauses for label in clause.labels}


def outcomes(examples: Sequence[Example], readings: Sequence[Reading]) -> list[tuple[float, bool]]:
    """Each suggestion's confidence, and whether the comment has that behaviour with that sign."""
    return [
        (label.confidence, bool({label.code, label.code + label.sign} & labels_of(example)))
        for example, reading in zip(examples, readings, strict=True)
        for label in reading.labels
    ]


def evaluate(examples: Sequence[Example], readings: Sequence[Reading]) -> dict[str, Any]:
    expected = [labels_of(example) for example in examples]
    predicted = [{label.code + label.sign for label in reading.labels} for reading in readings]

    def scores_by(length: slice) -> dict[str, Any]:
        return set_scores(
            [{code_of(label)[length] for label in labels} for labels in expected],
            [{code_of(label)[length] for label in labels} for labels in predicted],
        )

    signs, evidence, offered = [], [], []
    for example, reading in zip(examples, readings, strict=True):
        for label in reading.labels:
            sources = [
                (clause, wanted)
                for clause in example.clauses
                for wanted in clause.labels
                if code_of(wanted) == label.code
            ]
            if sources:
                clause, wanted = max(sources, key=lambda source: overlap(label, source[0]))
                signs.append(wanted in (label.code, label.code + label.sign))
                evidence.append(overlap(label, clause) >= SAME_CLAUSE)
        codes = {label.code for label in reading.labels + reading.runners_up}
        offered += [code_of(label) in codes for label in labels_of(example)]
    return {
        "behaviour": scores_by(slice(None)),
        "competency": scores_by(slice(3)),
        "signed": set_scores(expected, predicted),
        "sign_right": share(signs),
        "evidence_right": share(evidence),
        "offered": share(offered),
        "calibration_error": calibration_error(outcomes(examples, readings)),
    }


def report(scores: dict[str, Any]) -> str:
    levels = {"behaviour": "Behaviour", "signed": "Behaviour with sign", "competency": "Competency"}
    averages = {
        f"{title}, {average}": scores[level][average]
        for level, title in levels.items()
        for average in ("micro", "macro")
    }
    figures = {
        "Exact match of behaviours": scores["behaviour"]["exact_match"],
        "Of behaviours found, sign right": scores["sign_right"],
        "Of behaviours found, evidence right": scores["evidence_right"],
        "Suggested or among the runners-up": scores["offered"],
        "Expected calibration error": scores["calibration_error"],
    }
    return "\n\n".join(
        [
            score_table(averages),
            "\n".join(f"{name:40}{value:.3f}" for name, value in figures.items()),
            score_table(scores["behaviour"]["labels"]),
        ]
    )
