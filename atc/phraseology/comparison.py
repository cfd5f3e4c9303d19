"""Whether one command that was read back says the same as one that was given."""

import re
import unicodedata
from difflib import SequenceMatcher
from enum import Enum

from .callsigns import is_subsequence
from .records import Command
from .values import NUMERIC_TYPES, read_value


class Match(Enum):
    SAME = "same"
    UNCLEAR = "unclear"
    DIFFERENT = "different"
    UNRELATED = "unrelated"


_FAMILIES = {"turn": "heading", "destination": "waypoint"}
_OPPOSITES = [
    {"left", "right"},
    {"climb", "descend"},
    {"reduce", "increase"},
    {"QNH", "QFE"},
    {"or less", "or more"},
]
_SIDES = {"L": "left", "R": "right"}
_GROUND_CLEARANCES = {"push back", "start up"}
_SOUNDS = str.maketrans("CQYZW", "KKISV", "H -'")


def compare(given: Command, heard: Command) -> Match:
    if given.type in NUMERIC_TYPES and given.digits and heard.digits:
        match = _compare_numbers(given, heard)
    elif _family(given) != _family(heard):
        return Match.UNRELATED
    elif not (given.readable and heard.readable):
        whole = len(given.digits) == len(heard.digits) > 0 and given.digits != heard.digits
        return Match.DIFFERENT if whole else Match.UNCLEAR
    else:
        match = _compare_words(given, heard)
    if match in (Match.SAME, Match.UNCLEAR) and opposed(given, heard):
        return Match.DIFFERENT
    return match


def _family(command: Command) -> str:
    return _FAMILIES.get(command.type, command.type)


def opposed(given: Command, heard: Command) -> bool:
    # Alone, "twenty left" has the shape of a runway; it also answers a turn.
    side = _SIDES.get(str(heard.value)[-1:], "") if given.type == "turn" else ""
    pairs = [{given.qualifier, heard.qualifier or side}, {given.limit, heard.limit}]
    return any(pair in _OPPOSITES for pair in pairs)


def _compare_numbers(given: Command, heard: Command) -> Match:
    related = _family(given) == _family(heard)
    if "type" not in (given.inferred, heard.inferred) and not related:
        # The right digits under another name: a level read back as a heading.
        return Match.DIFFERENT if given.digits == heard.digits else Match.UNRELATED
    if given.type == heard.type == "runway" and given.readable and heard.readable:
        return _compare_runways(str(given.value), str(heard.value))
    if given.readable and _same_number(given, heard):
        sideless = given.type == "runway" and len(str(given.value)) > 2
        return Match.UNCLEAR if sideless else Match.SAME
    said, repeated = given.digits.replace(".", ""), heard.digits.replace(".", "")
    if given.type == "number" and len(said) < 3:
        return Match.UNRELATED
    if not related and not _could_answer(given, heard, len(said) - len(repeated)):
        return Match.UNRELATED
    if not given.readable:
        whole = len(said) == len(repeated) and said != repeated and len(said) > 2
        return Match.DIFFERENT if whole else Match.UNCLEAR
    # Digits lost or doubled on the way to the transcript are not the pilot's mistake.
    garbled = is_subsequence(repeated, said) or is_subsequence(said, repeated)
    value = heard.value if related else read_value(given.type, heard.digits, given.unit)[0]
    return Match.UNCLEAR if garbled and value is None else Match.DIFFERENT


def _could_answer(given: Command, heard: Command, digits_short: int) -> bool:
    if given.inferred == "type" and heard.inferred != "type":
        return digits_short == 0
    if heard.type != "number":
        return digits_short == 0 or (given.type == "frequency" and "." in heard.digits)
    partial = heard.digits.replace(".", "") in given.digits.replace(".", "")
    fits = read_value(given.type, heard.digits, given.unit)[0] is not None
    return digits_short == 0 or partial or (fits and given.type != "number")


def _same_number(given: Command, heard: Command) -> bool:
    if given.type == "frequency":
        return _same_frequency(given, heard)
    if given.type == heard.type and (given.value, given.unit) == (heard.value, heard.unit):
        return True
    if {given.type, heard.type} == {"heading", "turn"}:
        return given.digits == heard.digits
    if given.inferred and given.digits == heard.digits:
        return True
    if given.inferred == "unit" and heard.type == given.type:
        in_heard_unit = read_value(given.type, given.digits, heard.unit)[0]
        if heard.readable and in_heard_unit == heard.value:
            return True
    if not heard.inferred and heard.readable and given.unit not in ("inHg", "Mach"):
        return False
    if given.type == "altitude" and heard.digits.isdigit() and len(heard.digits) <= 3:
        # Thousands of feet and hundreds of metres go unsaid: "down to eleven", 八九.
        scale = {"ft": 1000, "m": 100}.get(given.unit, 1)
        if int(heard.digits) * scale == given.value:
            return True
        if given.unit == "ft" and heard.digits[1:] == "5" and f"{heard.digits}00" == given.digits:
            return True  # "up to forty five"
    value = read_value(given.type, heard.digits, given.unit)[0]
    return value == (str(given.value)[:2] if given.type == "runway" else given.value)


def _same_frequency(given: Command, heard: Command) -> bool:
    digits = f"121{heard.digits}" if heard.digits.startswith(".") else heard.digits
    readings = [digits]
    tens = {"2": "twenty", "3": "thirty"}.get(digits.removeprefix("1")[:1])
    if tens and "." not in digits and tens in heard.text.lower():
        # "One twenty nine" is 129, and also 120.9.
        readings.append(re.sub(r"^1?([23])", r"1\g<1>0.", digits))
    for reading in readings:
        value = read_value("frequency", reading)[0]
        in_full = all(len(each.replace(".", "")) == 6 for each in (given.digits, reading))
        if given.value == value or (not in_full and _channel(given.value) == _channel(value)):
            return True
    return False


def _channel(frequency: object) -> str:
    """On 25 kHz channels the sixth digit may be left off: 132.72 is 132.725."""
    return re.sub(r"(?<=\.\d[27])5$", "", str(frequency))


def _compare_runways(given: str, heard: str) -> Match:
    if given == heard:
        return Match.SAME
    side_left_off = given[:2].isdigit() and (given[:2] == heard or heard[:2] == given)
    return Match.UNCLEAR if side_left_off else Match.DIFFERENT


def _compare_words(given: Command, heard: Command) -> Match:
    said, repeated = str(given.value), str(heard.value)
    if said == repeated:
        return Match.SAME
    match given.type:
        case "waypoint" | "destination":
            return compare_names(said, repeated)
        case "route":
            return _compare_procedures(said, repeated)
        case "hold_short":
            if not (said and repeated):
                return Match.UNRELATED if said else Match.SAME
            return _compare_runways(said, repeated)
        case "approach":
            return Match.SAME if said in repeated or repeated in said else Match.DIFFERENT
        case "taxi_route":
            return Match.SAME if is_subsequence(repeated.split(), said.split()) else Match.DIFFERENT
        case "clearance" if heard.mood or {said, repeated} & _GROUND_CLEARANCES:
            return Match.UNRELATED
        case "squawk" if {said, repeated} in ({"VFR", "1200"}, {"VFR", "7000"}):
            return Match.SAME
        case "heading" if said in ("present", "runway") and not heard.qualifier:
            return Match.SAME if heard.digits else Match.DIFFERENT
        case "circuit" | "contact":
            return Match.UNRELATED
        case "squawk" if "ident" in (said, repeated):
            return Match.UNRELATED
    return Match.DIFFERENT


def compare_names(given: str, heard: str) -> Match:
    """Names are spelt by ear in a transcript, so a near miss proves nothing either way."""
    if re.sub(r"\D", "", given) != re.sub(r"\D", "", heard):
        return Match.DIFFERENT
    a, b = _sound(given), _sound(heard)
    if a == b or given.split()[:1] == heard.split()[:1]:
        return Match.SAME
    short, full = sorted([a, b], key=len)
    if not short.isascii():
        return Match.SAME if short in full else Match.DIFFERENT
    if len(full) <= 3:
        return Match.DIFFERENT
    beacon_of_name = len(short) <= 3 and is_subsequence(short, full)
    near = SequenceMatcher(None, a[:40], b[:40]).ratio() >= 0.75
    return Match.UNCLEAR if near or beacon_of_name or short in full else Match.DIFFERENT


def _sound(name: str) -> str:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    if len(plain) <= 3:  # a beacon's letters are spelt out, not pronounced
        return plain
    return re.sub(r"(\D)\1", r"\1", plain.replace("PH", "F").translate(_SOUNDS))


def _compare_procedures(given: str, heard: str) -> Match:
    (name_a, *code_a), (name_b, *code_b) = (re.split(r"(\d+)", each) for each in (given, heard))
    if code_a[:1] != code_b[:1] or (code_a != code_b and code_a[-1] and code_b[-1]):
        return Match.DIFFERENT
    match = compare_names(name_a, name_b)
    return Match.UNCLEAR if match is Match.SAME and code_a != code_b else match
