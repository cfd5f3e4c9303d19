"""RABC: RoBERTa, self-attention, a BiLSTM and a CRF, over the words of a transmission."""

import re
import zlib
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF

from aviation_eval.ml.encoder import Encoder, length_mask
from aviation_eval.ml.text import fold

from .spans import ROLES, TAGS, Range, can_follow, words_of

WIDTH = 384
SPELLINGS = 8192
SPELLING_WIDTH = 48
FORBIDDEN = -1e4


@dataclass
class Words:
    ranges: list[Range]
    ids: list[int]
    pieces: list[tuple[int, int]]  # (word, token) for each token that touches a word
    spellings: list[int]

    def __len__(self) -> int:
        return len(self.ids) if self.ranges else 0


class BiLSTM(nn.Module):
    """Two plain LSTMs. Packed sequences give the same result, several times slower on a CPU."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden, batch_first=True)
        self.back = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        positions = torch.arange(mask.shape[1], device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)[..., None]
        back = self.back(words.take_along_dim(mirror, 1))[0].take_along_dim(mirror, 1)
        return torch.cat([self.ahead(words)[0], back], -1)


class KeywordNetwork(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.dropout = nn.Dropout(0.2)
        # One token can cover several Chinese characters; their own spelling tells them apart.
        self.spelling = nn.Embedding(SPELLINGS, SPELLING_WIDTH)
        nn.init.normal_(self.spelling.weight, std=0.1)
        self.project = nn.Linear(encoder.width + SPELLING_WIDTH, WIDTH)
        self.attention = nn.MultiheadAttention(WIDTH, 6, batch_first=True)
        self.norm = nn.LayerNorm(WIDTH)
        self.lstm = BiLSTM(WIDTH, 256)
        self.emissions = nn.Linear(512, len(TAGS))
        self.role = nn.Linear(512, len(ROLES))
        self.crf = CRF(len(TAGS), batch_first=True)
        self.forbid_invalid_sequences()

    @torch.no_grad()
    def forbid_invalid_sequences(self) -> None:
        for column, tag in enumerate(TAGS):
            if not can_follow("O", tag):
                self.crf.start_transitions[column] = FORBIDDEN
            for row, previous in enumerate(TAGS):
                if not can_follow(previous, tag):
                    self.crf.transitions[row, column] = FORBIDDEN

    def prepare(self, texts: Sequence[str]) -> list[Words]:
        prepared = []
        for text, tokens in zip(texts, self.encoder.tokenize([*map(fold, texts)]), strict=True):
            ranges = words_of(text)
            ends = [end for _, end in ranges]
            pieces = []
            for token, (start, end) in enumerate(tokens.ranges):
                word = bisect_right(ends, start)
                while word < len(ranges) and ranges[word][0] < end:
                    pieces.append((word, token))
                    word += 1
            shapes = (re.sub(r"\d", "0", text[start:end].lower()) for start, end in ranges)
            spellings = [zlib.crc32(shape.encode()) % SPELLINGS for shape in shapes]
            prepared.append(Words(ranges, tokens.ids, pieces, spellings))
        return prepared

    def forward(self, batch: Sequence[Words]) -> tuple[Tensor, Tensor, Tensor]:
        """Tag emissions for each word, the mask of real words, and the speaker's role logits."""
        hidden = self.encoder([item.ids for item in batch])
        device = hidden.device
        mask = length_mask([len(item.ranges) for item in batch], device)
        touching = [(row, *piece) for row, item in enumerate(batch) for piece in item.pieces]
        row, word, token = torch.tensor(touching, dtype=torch.long, device=device).reshape(-1, 3).T
        place = row * mask.shape[1] + word
        counts = place.bincount(minlength=mask.numel()).clamp(min=1)[:, None]
        sums = hidden.new_zeros(mask.numel(), hidden.shape[2]).index_add(
            0, place, hidden[row, token]
        )
        words = (sums / counts).unflatten(0, mask.shape)
        spellings = pad_sequence([torch.tensor(item.spellings) for item in batch], batch_first=True)
        words = torch.cat([words, self.spelling(spellings.to(device))], -1)
        words = self.project(self.dropout(words))
        attended, _ = self.attention(words, words, words, ~mask, need_weights=False)
        with torch.autocast(device.type, enabled=False):
            states = self.dropout(self.lstm(self.norm((words + attended).float()), mask))
            summary = states.masked_fill(~mask[..., None], -1).amax(1)
            return self.emissions(states), mask, self.role(summary)
