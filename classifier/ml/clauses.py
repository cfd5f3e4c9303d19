"""From the network's token-by-token boundaries to clauses of the text."""

from aviation_eval.ml.encoder import Tokens
from aviation_eval.ml.text import trim

from .reading import Range


def clause_tokens(boundaries: list[list[float]]) -> list[Range]:
    """The likeliest valid path through OUTSIDE, BEGIN and INSIDE log-probabilities."""
    # Two states are enough: whether the token is outside a clause or in one.
    outside, inside = 0.0, -float("inf")
    steps = []
    for out, begin, stay in boundaries:
        before = max(inside, outside)
        steps.append((inside > outside, inside + stay >= before + begin))
        outside, inside = before + out, max(inside + stay, before + begin)
    in_clause, stop, spans = inside > outside, len(steps), []
    for index, (was_inside, continues) in reversed(list(enumerate(steps))):
        if in_clause and continues:
            continue
        if in_clause:
            spans.append((index, stop))
        in_clause, stop = was_inside, index
    return spans[::-1]


def evidence_range(text: str, tokens: Tokens, first: int, stop: int) -> Range:
    start, end = tokens.ranges[first][0], tokens.ranges[stop - 1][1]

    def splits_word(index: int) -> bool:
        pair = text[max(index - 1, 0) : index + 1]
        return len(pair) == 2 and pair.isascii() and pair.isalnum()

    while splits_word(start):
        start -= 1
    while splits_word(end):
        end += 1
    return trim(text, start, end)
