import pytest
from hypothesis import given
from hypothesis import strategies as st

from atc.files.lines import Line, role_of
from atc.files.reading import read_file
from atc.files.tagged import bio_lines, doccano_lines
from atc.ml.spans import TYPES, trimmed
from aviation_eval.errors import InputError
from aviation_eval.ml.markup import Span
from aviation_eval.tables.reading import Upload

FIRST, SECOND = "BAW21, contact tower 118.4", "118.4, BAW21"


def read(name, text):
    return read_file(Upload(name, text.encode()))


@pytest.mark.parametrize(
    ("name", "text", "speaker", "time"),
    [
        ("a.txt", f"{FIRST}\r\n\r\n{SECOND}\r\n", "", ""),
        ("a.txt", f"ATC: {FIRST}\nBAW21: {SECOND}", "ATC", ""),
        ("a.txt", f"[10:02:03] 塔台：{FIRST}\n10:02:07 - Pilot: {SECOND}", "塔台", "10:02:03"),
        (
            "a.txt",
            f"[00:01.000 --> 00:03.000]  {FIRST}\n[00:03.000 --> 00:05.000]  {SECOND}",
            "",
            "00:01.000",
        ),
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:03,000\nBAW21,\n<i>contact</i> tower 118.4\n\n"
            f"2\n00:00:03,000 --> 00:00:05,000\n{SECOND}\n",
            "",
            "00:00:01,000",
        ),
        (
            "a.vtt",
            f"WEBVTT\n\nNOTE made up\n\n00:01.000 --> 00:03.000\n<v Ground>{FIRST}\n\n"
            f"id\n00:03.000 --> 00:05.000 align:start\n{SECOND}",
            "Ground",
            "00:01.000",
        ),
        ("a.csv", f"Time;Speaker;Text\n10:02;ATC;{FIRST}\n;;{SECOND}", "ATC", "10:02"),
    ],
)
def test_every_format_gives_the_same_transmissions(name, text, speaker, time):
    assert read(name, text)[0] == Line(FIRST, speaker, time)
    assert [line.text for line in read(name, text)] == [FIRST, SECOND]


@pytest.mark.parametrize(
    "text", ["BAW21: turn left", "2:00 traffic, 3 miles", "expect approach at 10:45"]
)
def test_words_of_the_transmission_are_not_taken_for_a_prefix(text):
    assert read("a.txt", f"{text}\n{SECOND}")[0] == Line(text)


def test_a_speakers_name_gives_the_role_only_where_it_is_plain():
    names = ["Tower", "进近", "Student", "教员", "C-GABC", "N123AB", "Speaker 1"]
    assert [*map(role_of, names)] == ["controller", "controller", "pilot", "pilot", "", "", ""]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:03,000\nok\n\n2\n00:00:03 -> soon\nlost",
            "Line 6: A subtitle",
        ),
        ("a.txt", "fine\na\0b", "Line 2: .*NUL"),
        ("a.jsonl", '{"text": "abc", "label": [[0, 9, "AREA"]]}', "Line 1: .*covers no words"),
        ("a.jsonl", '{"text": "abc", "label": [[0, 2, "AREA"], [1, 3, "AREA"]]}', "overlap"),
        ("a.jsonl", '{"text": "abc", "label": [[0, 2, "PERSON"]]}', "type is one of"),
        ("a.bio", "tower\tB-AREA\nx\tB-PERSON", "Line 2: Expected a word"),
    ],
)
def test_an_unreadable_file_names_its_line(name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)


def test_bio_columns_from_another_tool():
    (line,) = read("a.txt", "turn B-ACTION\nleft I-ACTION\n航 B-OBJECT\n向 I-OBJECT\n")
    assert line == Line("turn left航向", spans=[Span(0, 9, "ACTION"), Span(9, 11, "OBJECT")])


@st.composite
def tagged_lines(draw):
    text = draw(st.text(st.sampled_from("ab1 .#\t国😀"), min_size=1, max_size=20).filter(str.strip))
    edges = sorted(draw(st.lists(st.integers(0, len(text)), max_size=8)))
    spans = [
        Span(a, b, draw(st.sampled_from(TYPES)))
        for a, b in zip(edges[::2], edges[1::2], strict=False)
    ]
    return Line(text, draw(st.sampled_from(["", "ATC"])), spans=trimmed(text, spans))


@given(st.lists(tagged_lines(), min_size=1, max_size=3))
def test_no_span_is_lost_on_the_way_out_and_back(lines):
    assert read("a.jsonl", "".join(doccano_lines(lines))) == lines
    assert read("a.bio", "".join(bio_lines(lines))) == lines


def test_a_registration_is_not_taken_for_a_bio_tag():
    assert read("a.txt", "cleared to land, B-1234") == [Line("cleared to land, B-1234")]
