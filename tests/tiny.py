"""A tiny encoder with random weights, and both models trained on it until they know a few lines."""

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast, RobertaConfig, RobertaModel

from atc.ml import training as tagger_training
from atc.ml.corpus import parse_tagged
from aviation_eval.ml.fitting import Schedule
from classifier.ml import training as classifier_training
from classifier.ml.corpus import parse_comment

COMMENTS = [
    parse_comment(line)
    for line in (
        "{SAW.3+|Good lookout}. {FPM.2-|Height wandered}.",
        "{FPM.2-|Height wandered}. {COM.9+|Radio was crisp}.",
        "{SAW.3+|Good lookout}. {FPM.2-|Height wandered}. {COM.9+|Radio was crisp}.",
        "{SAW.3+|Good lookout}.",
        "{FPM.2-|Height wandered}.",
        "{COM.9+|Radio was crisp}. {SAW.3+|Good lookout}.",
        "{LTW.2+|Took the lead}.",
        "Dual circuits.",
    )
]
TRANSMISSIONS = [
    parse_tagged(line, role)
    for role, line in (
        ("controller", "{C|BAW21}, {U|Tower}, {A|turn left} {O|heading 270}"),
        ("controller", "{C|BAW21}, {A|turn left} {O|heading 270}"),
        ("pilot", "{A|left} {O|heading 270}, {C|BAW21}"),
        ("controller", "{C|BAW21}, {A|squawk} {O|4521}"),
        ("pilot", "{A|squawk} {O|4521}, {C|BAW21}"),
    )
]


def make_encoder(folder, seed=0):

    torch.manual_seed(seed)
    splitter = pre_tokenizers.Sequence([pre_tokenizers.Whitespace(), pre_tokenizers.Digits(True)])
    text = " ".join(line.text for line in [*COMMENTS, *TRANSMISSIONS]).lower() + " 0123456789"
    words = [
        "<s>",
        "<pad>",
        "</s>",
        "<unk>",
        *sorted({w for w, _ in splitter.pre_tokenize_str(text)}),
    ]
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "<unk>"))
    tokenizer.pre_tokenizer = splitter
    special = dict(zip(("cls_token", "pad_token", "sep_token", "unk_token"), words, strict=False))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)
    config = RobertaConfig(
        vocab_size=len(words),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=260,
    )
    RobertaModel(config).save_pretrained(folder)
    return str(folder)


def train_models(folder):
    comments = classifier_training.Corpus([], COMMENTS * 30, [], COMMENTS)
    lines = tagger_training.Corpus(TRANSMISSIONS * 40, TRANSMISSIONS)
    schedule = Schedule(epochs=5, head_rate=6e-3, batch_tokens=120)
    return {
        "classifier": classifier_training.train(comments, folder, folder, schedule, rank=2),
        "atc": tagger_training.train(lines, folder, folder, schedule, rank=2),
    }
