import json
import time
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from atc.phraseology import Utterance, check_readback, commands_of, follow_conversation

from .marked import LABELS, pairs, said

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
ONES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
TEENS = ["ten", "eleven", "twelve", *(f"{n}teen" for n in ["thir", "four", "fif", "six"])]
TEENS += ["seventeen", "eighteen", "nineteen"]
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def spelt(digits):
    return " ".join("decimal" if digit == "." else ONES[int(digit)] for digit in digits)


def radio(digits):
    return spelt(digits).replace("three", "tree").replace("five", "fife").replace("nine", "niner")


def grouped(digits):
    """American pairs, from the right: "one thirty two"."""
    whole, point, fraction = digits.partition(".")
    if point:
        return f"{grouped(whole)} point {spelt(fraction)}"
    if len(digits) < 2:
        return spelt(digits)
    tens, ones = int(digits[-2]), int(digits[-1])
    if tens < 2:
        pair = TEENS[ones] if tens else spelt(digits[-2:])
    else:
        pair = f"{TENS[tens]} {ONES[ones] if ones else ''}"
    return f"{grouped(digits[:-2])} {pair}".strip()


def chinese(digits):
    return digits.translate(str.maketrans("0123456789.", "洞幺两三四五六拐八九点"))


def numbers(low, high, step=1, width=1):
    return st.sampled_from(range(low, high + 1, step)).map(lambda n: f"{n:0{width}}")


FORMS = st.sampled_from([str, spelt, radio, grouped, chinese, lambda d: spelt(d).upper()])
FREQUENCIES = st.sampled_from(range(118_000, 137_000, 25)).map(lambda khz: str(khz / 1000))
# The words before the value, its digits, and how they give its normal value.
VALUES = {
    "altitude": ("flight level", numbers(100, 450, 10), int),
    "heading": ("heading", numbers(5, 360, 5, width=3), int),
    "speed": ("speed", numbers(100, 340, 10), int),
    "runway": ("runway", numbers(1, 36, width=2), str),
    "squawk": ("squawk", st.text("01234567", min_size=4, max_size=4), str),
    "pressure": ("QNH", numbers(950, 1050), int),
    "frequency": ("contact tower", FREQUENCIES, str),
}


@pytest.mark.parametrize("type_", VALUES)
@seeded
@given(data=st.data(), say=FORMS, repeat=FORMS)
def test_a_value_survives_being_said_and_read_back(type_, data, say, repeat):
    name, values, normal = VALUES[type_]
    digits, other = data.draw(values), data.draw(values)
    instruction = said(f"{{O|{name} {say(digits)}}}")
    assert [(c.type, c.value) for c in commands_of(instruction)] == [(type_, normal(digits))]
    assert check_readback(instruction, said(f"{{O|{repeat(digits)}}}")).verdict == "correct"
    if other != digits:
        assert check_readback(instruction, said(f"{{O|{repeat(other)}}}")).verdict == "error"


@seeded
@given(st.integers(1, 17), st.integers(0, 9))
def test_thousands_and_hundreds(thousands, hundreds):
    rest = f" {ONES[hundreds]} hundred" if hundreds else ""
    value = thousands * 1000 + hundreds * 100
    for form in (spelt(str(thousands)), grouped(str(thousands))):
        (command,) = commands_of(said(f"{{A|climb}} {{O|{form} thousand{rest}}}"))
        assert (command.value, command.unit) == (value, "ft")


RADIO_WORDS = sorted({word for pair in pairs() for word in said(pair[0]).text.split()})
TEXTS = st.text() | st.lists(st.sampled_from(RADIO_WORDS), max_size=25).map(" ".join)
OFFSETS = st.integers(-3, 120)
SPANS = st.lists(st.tuples(OFFSETS, OFFSETS, st.sampled_from(sorted(LABELS.values()))), max_size=8)


@seeded
@given(st.lists(st.builds(Utterance, TEXTS, SPANS), min_size=2, max_size=4))
def test_any_text_and_spans_give_a_result(utterances):
    for command in commands_of(utterances[0]):
        assert utterances[0].text[command.start : command.end] == command.text
        assert command.readable == (command.value is not None)
    assert check_readback(*utterances[:2]).verdict in ("correct", "error", "unsure")
    conversation = json.loads(json.dumps(asdict(follow_conversation(utterances))))
    assert len(conversation["roles"]) == len(utterances)


@pytest.mark.parametrize("label", ["", "OBJECT", "CALLSIGN"])
@pytest.mark.parametrize(
    "piece", ["one ", "7", "heading 270 correction ", "direct LANUX ", "幺", "alpha ", "wind to "]
)
def test_a_very_long_line_is_quick(piece, label):
    text = piece * (20_000 // len(piece))
    utterance = Utterance(text, [(0, len(text), label)] if label else [])
    started = time.process_time()
    check_readback(utterance, utterance)
    assert time.process_time() - started < 5
