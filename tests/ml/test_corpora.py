import random

from atc.ml import training as tagger
from atc.ml.spans import spans_of, tags_of, words_of
from atc.ml.variation import Variations
from aviation_eval.ml.text import HAN
from classifier.ml import training as classifier
from classifier.ml.composing import compose
from classifier.ml.evaluation import labels_of
from classifier.ml.labels import built_in_behaviours, code_of


def test_the_comment_corpus_is_large_bilingual_and_covers_the_framework():
    corpus = classifier.starter_corpus()
    lines = [*corpus.clauses, *corpus.comments]
    codes = {behaviour["code"] for behaviour in built_in_behaviours()}
    assert {label for line in lines for label in labels_of(line)} == {
        code + sign for code in codes for sign in "+-"
    }
    assert {code_of(label) for topic in corpus.topics for label in labels_of(topic)} == codes
    assert len(lines) + len(corpus.topics) >= 25_000
    assert sum(bool(HAN.search(line.text)) for line in lines) >= len(lines) / 4


def test_validation_text_is_not_training_text():
    comments, radio = classifier.starter_corpus(), tagger.starter_corpus()
    trained = {line.text.lower() for line in [*comments.clauses, *comments.comments, *radio.lines]}
    assert not trained & {line.text.lower() for line in [*comments.validation, *radio.validation]}


def test_composed_comments_keep_each_clause_with_its_labels():
    clauses = classifier.starter_corpus().clauses[::20]

    def pairs(examples):
        return sorted(
            (x.text[start:end], labels) for x in examples for start, end, labels in x.clauses
        )

    assert pairs(compose(clauses, [], random.Random(0))) == pairs(clauses)


def test_variations_keep_their_keywords_on_word_boundaries():
    corpus = tagger.starter_corpus()
    lines = list(Variations(corpus.lines[::5], corpus.operators).draw(random.Random(0)))
    intact = [spans_of(w := words_of(x.text), tags_of(w, x.spans)) == x.spans for x in lines]
    assert sum(intact) / len(lines) > 0.98
