"""Training the comment classifier."""

import logging
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from aviation_eval.ml.bundle import Bundle
from aviation_eval.ml.devices import best_device, mixed_precision
from aviation_eval.ml.encoder import Encoder
from aviation_eval.ml.fitting import Schedule, fit
from aviation_eval.ml.weights import pack

from .calibration import choose_decision
from .composing import compose, without_punctuation
from .corpus import CORPUS, read_examples, read_names
from .decision import Decision
from .evaluation import evaluate, labels_of
from .graph import label_graph
from .labels import Example, built_in_behaviours, code_of
from .lexicon import Lexicon, fit_lexicon
from .model import CommentClassifier
from .network import BEGIN, INSIDE, CommentNetwork, TokenSpan
from .reading import as_read
from .targets import Target, TargetMaker

logger = logging.getLogger(__name__)
RANK = 16
SCHEDULE = Schedule(epochs=4, batch_tokens=1000)
UNPUNCTUATED = 0.15


@dataclass(frozen=True)
class Corpus:
    clauses: Sequence[Example]
    comments: Sequence[Example]
    topics: Sequence[Example]
    validation: Sequence[Example]


def starter_corpus() -> Corpus:
    parts = ("clauses", "comments", "topics", "validation")
    return Corpus(*(read_examples(CORPUS / part) for part in parts))


def train(
    corpus: Corpus,
    encoder_name: str,
    encoder_folder: str,
    schedule: Schedule = SCHEDULE,
    rank: int = RANK,
) -> Bundle:
    torch.manual_seed(schedule.seed)
    behaviours = built_in_behaviours()
    codes = [behaviour["code"] for behaviour in behaviours]
    network = CommentNetwork(Encoder(encoder_folder, rank), lexicon_of(corpus, codes))
    _start_from_descriptions(network, behaviours, [*corpus.clauses, *corpus.comments])
    classifier = CommentClassifier(network.to(best_device()), codes, Decision())
    make_targets = TargetMaker(network.encoder, read_names())

    def draw_epoch(rng: random.Random) -> list[Target]:
        examples = [
            without_punctuation(example) if rng.random() < UNPUNCTUATED else example
            for example in [*compose(corpus.clauses, corpus.topics, rng), *corpus.comments]
        ]
        return make_targets(examples, rng)

    curve = []

    def validate() -> None:
        readings = classifier.predict([example.text for example in corpus.validation])
        curve.append(evaluate(corpus.validation, readings)["signed"]["micro"]["f1"])
        logger.info("Validation F1 %.3f", curve[-1])

    losses = fit(network, draw_epoch, lambda batch: _loss(classifier, batch), schedule, validate)
    with mixed_precision(best_device()):
        decision = choose_decision(classifier, corpus.validation)
    config = {
        "encoder": encoder_name,
        "rank": rank,
        "codes": codes,
        "terms": len(network.lexicon.keys),
        "decision": asdict(decision),
        "training": {
            **asdict(schedule),
            "lines": len(corpus.clauses) + len(corpus.comments) + len(corpus.topics),
            "loss": [round(loss, 4) for loss in losses],
            "validation_f1": [round(f1, 4) for f1 in curve],
        },
    }
    return pack(network, network.encoder, config)


def lexicon_of(corpus: Corpus, codes: Sequence[str]) -> Lexicon:
    clauses = [
        (as_read(example.text[start:end]).text, set(map(code_of, labels)))
        for example in [*corpus.clauses, *corpus.comments, *corpus.topics]
        for start, end, labels in example.clauses
    ]
    return fit_lexicon([text for text, _ in clauses], [shown for _, shown in clauses], codes)


@torch.no_grad()
def _start_from_descriptions(
    network: CommentNetwork, behaviours: list[dict[str, str]], examples: Sequence[Example]
) -> None:
    texts = [as_read("{title_en}: {description}. {title_zh}".format(**row)) for row in behaviours]
    meanings = torch.stack(
        [network.encoder([item.ids])[0].mean(0) for item in network.encoder.tokenize(texts)]
    )
    meanings = (meanings - meanings.mean(0)) / meanings.std()
    codes = [row["code"] for row in behaviours]
    label_sets = [set(map(code_of, labels_of(example))) for example in examples]
    network.gcn.meanings.copy_(meanings)
    network.gcn.graph.copy_(label_graph(codes, label_sets, meanings))
    priors = torch.tensor([1.0 + sum(code in labels for labels in label_sets) for code in codes])
    network.text_term.bias.copy_((priors / priors.sum()).logit())


def _loss(classifier: CommentClassifier, batch: list[Target]) -> Tensor:
    network = classifier.network
    hidden = network.encoder([target.ids for target in batch])

    def padded(rows: Sequence[Sequence[int]]) -> Tensor:
        tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=-1).to(hidden.device)

    boundaries = padded([target.boundaries for target in batch])
    real = boundaries >= 0
    is_name = padded([target.is_name for target in batch])[real].float()
    chances = network.boundaries(hidden)[real].log_softmax(-1)
    either = chances[:, [BEGIN, INSIDE]].logsumexp(-1, keepdim=True)
    loss = 4 * functional.nll_loss(torch.cat([chances, either], -1), boundaries[real])
    loss += 4 * functional.binary_cross_entropy_with_logits(
        network.name(hidden)[real][:, 0].float(), is_name
    )

    clauses = [(row, *clause) for row, target in enumerate(batch) for clause in target.clauses]
    if not clauses:
        return loss
    shown, strength = torch.zeros(2, len(clauses), len(classifier.codes), device=hidden.device)
    for number, (*_, labels) in enumerate(clauses):
        for label in labels:
            column = classifier.codes.index(code_of(label))
            shown[number, column], strength[number, column] = 1, label.endswith("+")
    behaviours, signs = network.judge(hidden, [TokenSpan(*clause[:3]) for clause in clauses])
    summed = functional.binary_cross_entropy_with_logits(behaviours, shown, reduction="sum")
    summed += functional.binary_cross_entropy_with_logits(signs, strength, shown, reduction="sum")
    return loss + summed / len(clauses) / 2
