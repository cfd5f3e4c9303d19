"""Training the keyword tagger."""

import logging
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from aviation_eval.ml.bundle import Bundle
from aviation_eval.ml.devices import best_device
from aviation_eval.ml.encoder import Encoder
from aviation_eval.ml.fitting import Schedule, fit
from aviation_eval.ml.weights import pack

from ..phraseology import Airlines
from .corpus import CORPUS, read_transmissions
from .evaluation import evaluate
from .model import KeywordTagger
from .network import KeywordNetwork, Words
from .spans import ROLES, TAGS, Tagged, tags_of
from .variation import Variations

logger = logging.getLogger(__name__)
RANK = 16
LAYERS = 6
SCHEDULE = Schedule(epochs=9, head_rate=2e-3, batch_tokens=700)


@dataclass(frozen=True)
class Corpus:
    lines: Sequence[Tagged]
    validation: Sequence[Tagged]
    operators: Sequence[str] = ()


@dataclass
class Target:
    words: Words
    tags: Tensor
    role: int  # -1 where it is not known

    def __len__(self) -> int:
        return len(self.words)


def starter_corpus() -> Corpus:
    lines, validation = (read_transmissions(CORPUS / x) for x in ("transmissions", "validation"))
    return Corpus(lines, validation, Airlines.built_in().names())


def train(
    corpus: Corpus,
    encoder_name: str,
    encoder_folder: str,
    schedule: Schedule = SCHEDULE,
    rank: int = RANK,
) -> Bundle:
    torch.manual_seed(schedule.seed)
    network = KeywordNetwork(Encoder(encoder_folder, rank, LAYERS)).to(best_device())
    variations = Variations(corpus.lines, corpus.operators)

    def draw_epoch(rng: random.Random) -> list[Target]:
        lines = list(variations.draw(rng))
        return [
            Target(
                words,
                torch.tensor([TAGS.index(tag) for tag in tags_of(words.ranges, line.spans)]),
                ROLES.index(line.role) if line.role else -1,
            )
            for line, words in zip(lines, network.prepare([x.text for x in lines]), strict=True)
        ]

    curve = []

    def validate() -> None:
        predicted = KeywordTagger(network).predict([line.text for line in corpus.validation])
        curve.append(evaluate(corpus.validation, predicted)["spans"]["micro"]["f1"])
        logger.info("Validation F1 %.3f", curve[-1])

    losses = fit(network, draw_epoch, lambda batch: _loss(network, batch), schedule, validate)
    training = {
        **asdict(schedule),
        "lines": len(corpus.lines),
        "loss": [round(loss, 4) for loss in losses],
        "validation_f1": [round(f1, 4) for f1 in curve],
    }
    config = {"encoder": encoder_name, "rank": rank, "layers": LAYERS, "training": training}
    return pack(network, network.encoder, config)


def _loss(network: KeywordNetwork, batch: list[Target]) -> Tensor:
    emissions, mask, roles = network([target.words for target in batch])
    tags = pad_sequence([target.tags for target in batch], batch_first=True).to(mask.device)
    speakers = torch.tensor([target.role for target in batch], device=mask.device)
    role_loss = functional.cross_entropy(roles, speakers, ignore_index=-1, reduction="sum")
    return (role_loss - network.crf(emissions, tags, mask)) / len(batch)
