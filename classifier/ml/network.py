"""RoBERTa+GCN: one pass over a comment finds its clauses, their behaviours and their signs."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from aviation_eval.ml.encoder import Encoder, length_mask

from .graph import LabelGCN
from .lexicon import Lexicon

OUTSIDE, BEGIN, INSIDE = range(3)
LABEL_WIDTH = 256


class TokenSpan(NamedTuple):
    row: int
    first: int
    stop: int


class CommentNetwork(nn.Module):
    def __init__(self, encoder: Encoder, lexicon: Lexicon) -> None:
        super().__init__()
        width, labels = encoder.width, len(lexicon.bias)
        self.encoder = encoder
        self.lexicon = lexicon
        self.dropout = nn.Dropout(0.1)
        self.boundary = nn.Sequential(nn.Linear(2 * width, 128), nn.GELU(), nn.Linear(128, 3))
        self.name = nn.Linear(width, 1)
        self.gcn = LabelGCN(labels, width, LABEL_WIDTH)
        self.keys = nn.Linear(width, LABEL_WIDTH)
        self.values = nn.Linear(width, LABEL_WIDTH)
        self.text_term = nn.Linear(width, labels)
        self.gate = nn.Linear(width, labels)
        self.token_sign = nn.Linear(width, 1)
        self.clause_sign = nn.Linear(width, 1)

    def boundaries(self, hidden: Tensor) -> Tensor:
        """OUTSIDE, BEGIN and INSIDE logits, from each token and the one before it."""
        previous = nn.functional.pad(hidden, (0, 0, 1, 0))[:, :-1]
        return self.boundary(torch.cat([hidden, previous], -1)).float()

    def judge(self, hidden: Tensor, spans: Sequence[TokenSpan]) -> tuple[Tensor, Tensor]:
        """For each clause and behaviour: the logit that it shows, and that it is a strength."""
        tokens = pad_sequence([hidden[row, a:b] for row, a, b in spans], batch_first=True)
        mask = length_mask([stop - first for _, first, stop in spans], hidden.device)[..., None]
        mean = self.dropout(tokens.sum(1) / mask.sum(1))

        vectors = self.gcn().T / LABEL_WIDTH**0.5
        attention = (self.keys(tokens) @ vectors).masked_fill(~mask, -torch.inf).softmax(1)
        graph_term = (attention * (self.values(tokens) @ vectors)).sum(1)
        behaviours = self.text_term(mean) + 2 * torch.sigmoid(self.gate(mean)) * graph_term
        signs = self.clause_sign(mean) + (attention * self.token_sign(tokens)).sum(1)
        return behaviours.float(), signs.float()
