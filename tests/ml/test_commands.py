import json

import pytest
from django.core.management import CommandError


def parsed(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "Good lookout."}\n\n{"text": "Dual circuits."}\n'),
        ("a.txt", "\ufeffGood lookout.\r\nDual circuits.\r\n"),
        ("a.csv", "id;Comment\n1;Good lookout.\n2;Dual circuits.\n"),
    ],
)
def test_classify_answers_each_item_in_order(work, command, file, name, content):
    first, second = parsed(command("classify", file(name, content)))
    (label,) = first["labels"]
    assert label | {"confidence": 1} == {
        "code": "SAW.3",
        "sign": "+",
        "confidence": 1,
        "start": 0,
        "end": 12,
    }
    assert len(first["runners_up"]) == 3
    assert (second["text"], second["labels"]) == ("Dual circuits.", [])


@pytest.mark.parametrize("name", ["classify", "tag"])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": " "}', "is empty"),
        (json.dumps({"text": "x" * 10_001}), "limit is 10,000"),
        ('{"text": "a\\u0000b"}', "NUL byte"),
        ('{"text": "\\ud800"}', "surrogate"),
        ('{"text": 5}', "must be text"),
        ('{"other": "a"}', "missing"),
        ('{"text": "a"', "not valid JSON"),
        ("[1]", "JSON object"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(command, file, name, line, cause):
    with pytest.raises(CommandError, match=f"Line 2: .*{cause}"):
        command(name, file("a.jsonl", '{"text": "fine"}\n' + line))


def test_a_missing_file_is_named(command):
    with pytest.raises(CommandError, match=r"absent\.txt cannot be read"):
        command("classify", "absent.txt")


def test_tag_gives_spans_and_typed_commands(work, command, file):
    (line,) = parsed(command("tag", file("a.txt", "BAW21, turn left heading 270")))
    assert line["spans"][0] == {"start": 0, "end": 5, "label": "CALLSIGN"}
    assert [(x["type"], x["value"]) for x in line["commands"]] == [
        ("callsign", "BAW21"),
        ("heading", 270),
    ]


def test_readback_gives_a_verdict_for_each_pair(work, command, file):
    rows = "".join(f"BAW21, turn left heading 270\tleft heading {n}, BAW21\n" for n in (270, 250))
    right, wrong = parsed(command("readback", file("a.txt", rows)))
    assert (right["verdict"], wrong["verdict"]) == ("correct", "error")
    assert [(x["kind"], x["item"]) for x in wrong["findings"]] == [("wrong_value", "heading")]


def test_evaluate_scores_whole_comments_and_clauses(work, command, file):
    lines = [
        {"text": "Good lookout.", "labels": ["SAW.3+", "COM.9-"]},
        {"text": "Height wandered.", "clauses": [{"start": 0, "end": 15, "labels": ["FPM.2+"]}]},
    ]
    path = file("a.jsonl", "\n".join(map(json.dumps, lines)))
    scores = json.loads(command("evaluate", "classifier", path, "--json"))
    assert (scores["behaviour"]["micro"]["f1"], scores["signed"]["micro"]["f1"]) == (0.8, 0.4)
    assert scores["sign_right"] == 0.5
    assert "Behaviour, macro" in command("evaluate", "classifier", path)


def test_evaluate_scores_exact_spans(work, command, file):
    line = {"text": "BAW21, squawk 4521", "label": [[0, 5, "CALLSIGN"], [7, 18, "OBJECT"]]}
    path = file("a.jsonl", json.dumps(line))
    scores = json.loads(command("evaluate", "atc", path, "--json"))
    assert scores["spans"]["micro"]["f1"] == 0.4
    assert scores["confusion"]["B-OBJECT"]["B-ACTION"] == 1
    assert "Token accuracy" in command("evaluate", "atc", path)
