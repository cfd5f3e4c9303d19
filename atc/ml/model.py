"""The trained keyword tagger: transmissions in, spans and the speaker's role out."""

from collections.abc import Sequence

import torch

from aviation_eval.ml.batching import batches_by_length
from aviation_eval.ml.bundle import Bundle
from aviation_eval.ml.encoder import Encoder
from aviation_eval.ml.weights import unpack

from .network import KeywordNetwork
from .spans import ROLES, TAGS, Tagged, spans_of, trimmed

BATCH_TOKENS = 1536


class KeywordTagger:
    def __init__(self, network: KeywordNetwork) -> None:
        self.network = network

    @torch.inference_mode()
    def predict(self, texts: Sequence[str]) -> list[Tagged]:
        prepared = self.network.prepare(texts)
        results = [Tagged(text, []) for text in texts]
        for batch in batches_by_length([len(item) for item in prepared], BATCH_TOKENS):
            emissions, mask, roles = self.network([prepared[index] for index in batch])
            paths = self.network.crf.decode(emissions, mask)
            for index, path, role in zip(batch, paths, roles.argmax(-1).tolist(), strict=True):
                text = texts[index]
                spans = trimmed(text, spans_of(prepared[index].ranges, [TAGS[tag] for tag in path]))
                results[index] = Tagged(text, spans, ROLES[role])
        return results


def load(bundle: Bundle, encoder_folder: str) -> KeywordTagger:
    config = bundle.config
    network = KeywordNetwork(Encoder(encoder_folder, config["rank"], config["layers"]))
    unpack(bundle, network, network.encoder)
    network.forbid_invalid_sequences()
    return KeywordTagger(network)
