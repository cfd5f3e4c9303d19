"""Grouping sequences of similar length, so that little time goes to padding."""

from collections.abc import Sequence


def batches_by_length(lengths: Sequence[int], token_budget: int) -> list[list[int]]:
    """Indexes of the non-empty sequences, in batches whose padded size fits the budget."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not lengths[index]:
            continue
        if not batches or (len(batches[-1]) + 1) * (lengths[index] + 2) > token_budget:
            batches.append([])
        batches[-1].append(index)
    return batches
