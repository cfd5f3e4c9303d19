"""Scoring the tagger's spans against tagged transmissions."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from aviation_eval.ml.metrics import score_table, set_scores, share

from .spans import TAGS, Tagged, tags_of, words_of


def evaluate(expected: Sequence[Tagged], predicted: Sequence[Tagged]) -> dict[str, Any]:
    confusion: Counter[tuple[str, str]] = Counter()
    for want, got in zip(expected, predicted, strict=True):
        words = words_of(want.text)
        confusion.update(zip(tags_of(words, want.spans), tags_of(words, got.spans), strict=True))
    spans = set_scores(
        [set(line.spans) for line in expected],
        [set(line.spans) for line in predicted],
        label_of=lambda span: span.label,
    )
    return {
        "spans": spans,
        "token_accuracy": sum(confusion[tag, tag] for tag in TAGS) / max(confusion.total(), 1),
        "keywords_in_order": spans["exact_match"],
        "types_in_order": share(
            [span.label for span in sorted(want.spans)] == [span.label for span in got.spans]
            for want, got in zip(expected, predicted, strict=True)
        ),
        "confusion": {want: {got: confusion[want, got] for got in TAGS} for want in TAGS},
    }


def report(scores: dict[str, Any]) -> str:
    spans = scores["spans"]
    rows = {"Exact span, micro": spans["micro"], "Exact span, macro": spans["macro"]}
    figures = {
        "Token accuracy": scores["token_accuracy"],
        "Lines with all keywords exact and in order": scores["keywords_in_order"],
        "Lines with the keyword types in order": scores["types_in_order"],
    }
    matrix = [f"{'expected/got':12}" + "".join(f"{tag:>11}" for tag in TAGS)]
    matrix += [
        f"{tag:12}" + "".join(f"{count:11}" for count in row.values())
        for tag, row in scores["confusion"].items()
    ]
    return "\n\n".join(
        [
            score_table(rows | spans["labels"]),
            "\n".join(f"{name:45}{value:.3f}" for name, value in figures.items()),
            "\n".join(matrix),
        ]
    )
