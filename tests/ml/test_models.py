from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from atc.ml import model as tagger_model
from atc.ml.spans import TAGS, can_follow
from aviation_eval.ml.bundle import Bundle, ModelError
from aviation_eval.ml.download import encoder_folder
from classifier.ml import model as classifier_model
from classifier.ml.evaluation import evaluate

from ..tiny import COMMENTS, TRANSMISSIONS, make_encoder


@pytest.fixture(scope="module")
def classifier(tiny):
    return classifier_model.load(tiny.bundles["classifier"], tiny.folder)


@pytest.fixture(scope="module")
def tagger(tiny):
    return tagger_model.load(tiny.bundles["atc"], tiny.folder)


def test_the_classifier_learns_clauses_behaviours_and_signs(classifier):
    scores = evaluate(COMMENTS, classifier.predict([comment.text for comment in COMMENTS]))
    assert scores["signed"]["micro"]["f1"] == scores["evidence_right"] == 1


def test_the_tagger_learns_spans_and_roles(tagger):
    assert tagger.predict([line.text for line in TRANSMISSIONS]) == TRANSMISSIONS


def test_a_retired_behaviour_is_not_even_a_runner_up(classifier):
    (reading,) = classifier.predict(["Good lookout."], retired={"SAW.3"})
    assert "SAW.3" not in {label.code for label in reading.labels + reading.runners_up}


def test_the_label_graph_takes_part_in_the_answer(tiny):
    classifier = classifier_model.load(tiny.bundles["classifier"], tiny.folder)
    before = classifier.score(["Good lookout."])
    classifier.network.gcn.graph.zero_()
    assert classifier.score(["Good lookout."]) != before


@settings(max_examples=60)
@given(st.lists(st.text(max_size=40), max_size=4))
def test_any_text_gives_ranges_inside_it(classifier, tagger, texts):
    for text, reading, tagged in zip(
        texts, classifier.predict(texts), tagger.predict(texts), strict=True
    ):
        assert all(0 <= x.start < x.end <= len(text) for x in [*reading.labels, *tagged.spans])


def test_decoding_never_gives_an_invalid_bio_sequence(tagger):
    emissions = torch.randn(200, 12, len(TAGS), generator=torch.Generator().manual_seed(0)) * 50
    for path in tagger.network.crf.decode(emissions):
        tags = [TAGS[index] for index in path]
        assert all(map(can_follow, ["O", *tags], tags))


def test_a_model_refuses_another_encoder_of_the_same_shape(tiny, tmp_path):
    with pytest.raises(ModelError, match="not the model's own"):
        tagger_model.load(tiny.bundles["atc"], make_encoder(tmp_path, seed=1))


def test_damaged_and_missing_files_are_named(tiny, tmp_path):
    bundle = tiny.bundles["atc"]
    with pytest.raises(ModelError, match="damaged"):
        tagger_model.load(replace(bundle, weights=bundle.weights[:999]), tiny.folder)
    with pytest.raises(ModelError, match="cannot be loaded"):
        tagger_model.load(bundle, str(tmp_path))
    with pytest.raises(ModelError, match="cannot be read"):
        Bundle.read(tmp_path)
    with pytest.raises(ModelError, match="does not exist"):
        encoder_folder(str(tmp_path / "absent"))
