import pytest
from hypothesis import given
from hypothesis import strategies as st

from aviation_eval.ml.encoder import WINDOW, windows
from aviation_eval.ml.markup import Span, parse_markup
from aviation_eval.ml.metrics import calibration_error, set_scores
from aviation_eval.ml.text import trim
from classifier.ml.clauses import clause_tokens
from classifier.ml.decision import Decision, ScoredClause
from classifier.ml.reading import as_read, whole_names


def test_markup_gives_offsets_into_the_plain_text():
    assert parse_markup("a {X|bc}, {Y Z|d}") == ("a bc, d", [Span(2, 4, "X"), Span(6, 7, "Y Z")])


@given(st.text())
def test_every_character_read_points_back_into_the_source_in_order(text):
    read = as_read(text)
    assert len(read.origins) == len(read.text)
    assert read.origins == sorted(read.origins)
    assert all(0 <= start < end <= len(text) for start, end in read.origins)


def test_pronouns_case_and_line_endings_are_read_alike():
    assert as_read("SHE lost her place\r\n她慌了").text == as_read("He lost his place\n他慌了").text


def test_parts_of_a_name_grow_into_the_whole_name():
    text = "Siobhan O'Neill's flare"
    assert whole_names(text, [(0, 2), (8, 9), (10, 13), (16, 17)]) == [(0, 15)]


@given(st.integers(0, 3000))
def test_windows_cover_each_token_once(length):
    tokens = list(range(length))
    kept = [x for start, keep in windows(length) for x in tokens[start : start + WINDOW][keep]]
    assert kept == tokens


def test_trimming_keeps_a_percent_sign():
    assert trim(" , 75%。", 0, 7) == (3, 6)


def test_scores_on_a_worked_example():
    scores = set_scores([{"a", "b"}, {"a"}], [{"a", "c"}, {"a"}])
    assert scores["micro"] == {"precision": 2 / 3, "recall": 2 / 3, "f1": 2 / 3, "support": 3}
    assert scores["macro"]["f1"] == 1 / 3
    assert scores["exact_match"] == 0.5
    assert calibration_error([(0.75, True), (0.75, False)]) == 0.25


def test_a_clause_never_starts_from_inside():
    outside, begin, inside = [0, -5, -9], [-9, 0, -9], [-9, -1, 0]
    assert clause_tokens([outside, inside, inside, begin]) == [(1, 3), (3, 4)]


@pytest.mark.parametrize(
    ("text", "second", "expected"),
    [("ab, cd", 2, [(0, 6)]), ("ab. cd", 2, [(0, 2), (4, 6)]), ("ab. cd", -1, [(0, 2)])],
)
def test_a_label_that_repeats_is_joined_kept_or_dropped(text, second, expected):
    clauses = [ScoredClause(0, 2, [3], [3], [1]), ScoredClause(4, 6, [second], [second], [1])]
    reading = Decision().read(text, clauses, ["FPM.2"])
    assert [(label.start, label.end) for label in reading.labels] == expected
