"""A TF-IDF opinion beside the encoder's. It knows the flying words that a general encoder blurs."""

import math
import re
import zlib
from collections import Counter
from collections.abc import Sequence, Set
from functools import lru_cache
from itertools import pairwise

import torch
from torch import Tensor, nn

MAX_TERMS = 80_000
REGULARISATION = 8.0
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")


def _key(term: str) -> int:
    return zlib.crc32(term.encode()) >> 1


@lru_cache(maxsize=50_000)
def _letter_runs(word: str) -> tuple[int, ...]:
    if len(word) == 1:
        return ()
    padded = f"<{word}>"
    runs = (padded[at : at + size] for size in (3, 4, 5) for at in range(len(padded) - size + 1))
    return tuple(_key(f"#{run}") for run in runs)


def terms(text: str) -> tuple[Counter[int], Counter[int]]:
    """Words and word pairs, and the runs of letters that survive inflection and typos."""
    words = _WORD.findall(re.sub(r"\d", "0", text))
    phrases = [*words, *map(" ".join, pairwise(words))]
    return Counter(map(_key, phrases)), Counter(run for x in words for run in _letter_runs(x))


class Lexicon(nn.Module):
    keys: Tensor
    rarity: Tensor
    weights: Tensor
    bias: Tensor

    def __init__(self, size: int, labels: int) -> None:
        super().__init__()
        self.register_buffer("keys", torch.zeros(size, dtype=torch.int32))
        self.register_buffer("rarity", torch.zeros(size))
        self.register_buffer("weights", torch.zeros(size, labels))
        self.register_buffer("bias", torch.zeros(labels))
        self._known: dict[int, tuple[int, float]] = {}

    def _vectors(self, texts: Sequence[str]) -> tuple[list[float], list[int], list[int]]:
        """TF-IDF rows as values, columns and row starts. Each kind of term has unit length."""
        if not self._known:
            places = enumerate(self.rarity.tolist())
            self._known = dict(zip(self.keys.tolist(), places, strict=True))
        values: list[float] = []
        columns: list[int] = []
        starts = [0]
        for text in texts:
            for counts in terms(text):
                found = [(*self._known[key], n) for key, n in counts.items() if key in self._known]
                scores = [rarity * (1 + math.log(count)) for _, rarity, count in found]
                length = math.hypot(*scores)
                values += [score / length for score in scores]
                columns += [column for column, *_ in found]
            starts.append(len(columns))
        return values, columns, starts

    def forward(self, texts: Sequence[str]) -> Tensor:
        values, columns, starts = self._vectors(texts)
        device = self.weights.device
        return self.bias + nn.functional.embedding_bag(
            torch.tensor(columns, dtype=torch.long, device=device),
            self.weights,
            torch.tensor(starts[:-1], device=device),
            mode="sum",
            per_sample_weights=torch.tensor(values, device=device),
        )


def fit_lexicon(texts: Sequence[str], shown: Sequence[Set[str]], codes: Sequence[str]) -> Lexicon:
    """One logistic regression for each behaviour."""
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    seen_in = Counter(key for text in texts for counts in terms(text) for key in counts)
    common = [(key, count) for key, count in seen_in.most_common(MAX_TERMS) if count > 1]
    lexicon = Lexicon(len(common), len(codes))
    keys, counts = torch.tensor(common).T
    lexicon.keys.copy_(keys)
    lexicon.rarity.copy_(((1 + len(texts)) / (1 + counts)).log() + 1)
    rows = csr_matrix(lexicon._vectors(texts), shape=(len(texts), len(common)))
    lexicon.bias.fill_(-math.log(len(texts)))
    for column, code in enumerate(codes):
        if len(set(answers := [code in labels for labels in shown])) > 1:
            fitted = LogisticRegression(
                C=REGULARISATION, solver="liblinear", dual=True, max_iter=1000, random_state=0
            ).fit(rows, answers)
            lexicon.weights[:, column] = torch.from_numpy(fitted.coef_[0])
            lexicon.bias[column] = float(fitted.intercept_[0])
    return lexicon
