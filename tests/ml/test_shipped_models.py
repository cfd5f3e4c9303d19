"""The weights that users get, on the real encoder."""

import re

import pytest

from atc.ml import evaluation as tagger_evaluation
from atc.ml.training import starter_corpus as tagger_corpus
from aviation_eval.jobs.registry import MODELS
from aviation_eval.ml.bundle import Bundle
from aviation_eval.ml.download import encoder_folder
from aviation_eval.ml.text import HAN
from classifier.ml.corpus import CORPUS, read_examples, read_names
from classifier.ml.evaluation import evaluate

HELD_OUT = read_examples(CORPUS / "typical")
# None of these is among the names that training swaps in.
NAMES = [
    "Temitope",
    "Gwendolyn",
    "Rustam",
    "Xiomara",
    "Hyun-woo",
    "Bartholomew",
    "Ngozi Eze",
    "Leilani",
]
CHINESE_NAMES = ["小孟", "上官婉", "努尔兰", "秦海燕"]


def shipped(name):
    bundle = Bundle.read(MODELS[name].starter)
    assert len(bundle.weights) <= 20_000_000
    return MODELS[name].module("model").load(bundle, encoder_folder(bundle.config["encoder"]))


@pytest.fixture(scope="module")
def classifier():
    return shipped("classifier")


@pytest.fixture(scope="module")
def tagger():
    return shipped("atc")


def labels(classifier, texts):
    readings = dict(zip(distinct := sorted(set(texts)), classifier.predict(distinct), strict=True))
    return [[label.code + label.sign for label in readings[text].labels] for text in texts]


def test_the_classifier_holds_its_score_on_held_out_text(classifier):
    sample = HELD_OUT[::4]
    scores = evaluate(sample, classifier.predict([example.text for example in sample]))
    assert scores["signed"]["micro"]["f1"] > 0.75


def test_a_heading_gives_its_items_their_sign(classifier):
    texts = ["Good: lookout\nTo work on: the flare", "Good: the flare\nTo work on: lookout"]
    assert labels(classifier, texts) == [["SAW.3+", "FPM.1-"], ["FPM.1+", "SAW.3-"]]


def test_text_that_judges_nothing_gets_no_label(classifier):
    assert labels(
        classifier, ["Dual, 1.2 hours, runway 27.", "今天带飞一小时，使用09号跑道。"]
    ) == [[], []]


def test_names_and_pronouns_do_not_change_labels_or_signs(classifier):
    assert not {*NAMES, *CHINESE_NAMES} & set(read_names())
    originals, changed = [], []
    for example in HELD_OUT:
        text = example.text
        if match := re.search(r"\b(?:[Hh]e|[Ss]he|[Ss]tudent)\b(?!')|该生|学员|他(?!们)", text):
            others = (
                ["他", "她", *CHINESE_NAMES]
                if HAN.match(match[0])
                else ["he", "she", "they", *NAMES]
            )
            if text[: match.start()].lower().endswith("the "):
                continue
            first, *rest = (text[: match.start()] + x + text[match.end() :] for x in others)
            some = [rest[(len(originals) + step) % len(rest)] for step in (0, 3)]
            originals += [first] * len(some)
            changed += some
    same = [
        a == b
        for a, b in zip(labels(classifier, originals), labels(classifier, changed), strict=True)
    ]
    assert len(same) > 150
    assert sum(same) / len(same) >= 0.99


def test_a_comment_is_labelled_alike_whatever_it_is_batched_with(classifier):
    texts = [example.text for example in HELD_OUT[::40]]
    assert labels(classifier, texts) == [labels(classifier, [text])[0] for text in texts]


def test_a_long_comment_is_read_to_its_end(classifier):
    text = (
        "We flew circuits on runway 27 in the morning. " * 100 + "He forgot the landing checklist."
    )
    last = classifier.predict([text])[0].labels[-1]
    assert (last.code, last.sign, last.end) == ("PRO.3", "-", len(text) - 1)


def test_the_tagger_holds_its_validation_score(tagger):
    lines = tagger_corpus().validation[::2]
    scores = tagger_evaluation.evaluate(lines, tagger.predict([line.text for line in lines]))
    assert scores["spans"]["micro"]["f1"] > 0.85


def test_a_long_transmission_is_read_to_its_end(tagger):
    text = "Speedbird 21, turn left heading 270. " * 80 + "Speedbird 21, descend to flight level 90"
    start, end, label = tagger.predict([text])[0].spans[-1]
    assert (text[start:end], label) == ("flight level 90", "OBJECT")
