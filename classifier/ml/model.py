"""The trained comment classifier: text in, labelled clauses out."""

from collections.abc import Sequence, Set

import torch

from aviation_eval.ml.batching import batches_by_length
from aviation_eval.ml.bundle import Bundle
from aviation_eval.ml.encoder import Encoder
from aviation_eval.ml.weights import unpack

from .clauses import clause_tokens, evidence_range
from .decision import Decision, ScoredClause
from .labels import Reading
from .lexicon import Lexicon
from .network import CommentNetwork, TokenSpan
from .reading import Range, as_read, pronoun_for, whole_names

BATCH_TOKENS = 1024


class CommentClassifier:
    def __init__(self, network: CommentNetwork, codes: list[str], decision: Decision) -> None:
        self.network = network
        self.codes = codes
        self.decision = decision

    def predict(self, texts: Sequence[str], retired: Set[str] = frozenset()) -> list[Reading]:
        return [
            self.decision.read(text, clauses, self.codes, retired)
            for text, clauses in zip(texts, self.score(texts), strict=True)
        ]

    @torch.inference_mode()
    def score(self, texts: Sequence[str]) -> list[list[ScoredClause]]:
        """Comments that name someone are read again without the name, so that it cannot matter."""
        scored, names = self._read(texts, [[] for _ in texts])
        named = [index for index, found in enumerate(names) if found]
        again, _ = self._read([texts[i] for i in named], [names[i] for i in named])
        for index, clauses in zip(named, again, strict=True):
            scored[index] = clauses
        return scored

    def _read(
        self, texts: Sequence[str], hidden_names: Sequence[list[Range]]
    ) -> tuple[list[list[ScoredClause]], list[list[Range]]]:
        network = self.network
        as_seen = [
            as_read(text, [pronoun_for(text, name) for name in names])
            for text, names in zip(texts, hidden_names, strict=True)
        ]
        tokens = network.encoder.tokenize(as_seen)
        scored: list[list[ScoredClause]] = [[] for _ in texts]
        found: list[list[Range]] = [[] for _ in texts]
        for batch in batches_by_length([len(item.ids) for item in tokens], BATCH_TOKENS):
            hidden = network.encoder([tokens[index].ids for index in batch])
            boundaries = network.boundaries(hidden).log_softmax(-1).tolist()
            is_name = (network.name(hidden)[..., 0] > 0).tolist()
            spans, places = [], []
            for row, index in enumerate(batch):
                text, ranges = texts[index], tokens[index].ranges
                pieces = [piece for piece, flag in zip(ranges, is_name[row], strict=False) if flag]
                found[index] = whole_names(text, pieces)
                for span in clause_tokens(boundaries[row][: len(ranges)]):
                    start, end = evidence_range(text, tokens[index], *span)
                    if any(map(str.isalpha, text[start:end])):
                        spans.append(TokenSpan(row, *span))
                        places.append((index, start, end))
            if spans:
                behaviours, signs = network.judge(hidden, spans)
                words = network.lexicon([as_seen[at].standing_for(a, b) for at, a, b in places])
                for (index, start, end), *scores in zip(
                    places, behaviours.tolist(), words.tolist(), signs.tolist(), strict=True
                ):
                    scored[index].append(ScoredClause(start, end, *scores))
        return scored, found


def load(bundle: Bundle, encoder_folder: str) -> CommentClassifier:
    config = bundle.config
    lexicon = Lexicon(config["terms"], len(config["codes"]))
    network = CommentNetwork(Encoder(encoder_folder, config["rank"]), lexicon)
    unpack(bundle, network, network.encoder)
    return CommentClassifier(network, config["codes"], Decision(**config["decision"]))
