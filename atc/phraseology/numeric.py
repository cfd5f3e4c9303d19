"""Commands whose value is a number. Its unit, the words before or its shape give its type."""

from dataclasses import replace

from .records import Command
from .scanner import FILLERS, Scanner
from .tokens import LETTER, NAME, NUMBER, Token, words
from .values import is_airband, read_value

_UNITS = {
    "feet": ("altitude", "ft"),
    "metres": ("altitude", "m"),
    "per_minute": ("vertical_rate", ""),
    "degrees": ("heading", ""),
    "knots": ("speed", "kt"),
    "kilometres_per_hour": ("speed", "km/h"),
    "hectopascals": ("pressure", ""),
}
_NOUNS = {
    "flight_level": ("altitude", "FL"),
    "level": ("altitude", ""),
    "altitude": ("altitude", ""),
    "transition_level": ("transition_level", ""),
    "rate": ("vertical_rate", ""),
    "heading": ("heading", ""),
    "present_heading": ("heading", ""),
    "speed": ("speed", ""),
    "mach": ("speed", "Mach"),
    "runway": ("runway", ""),
    "squawk": ("squawk", ""),
    "qnh": ("pressure", ""),
    "qfe": ("pressure", ""),
    "altimeter": ("pressure", ""),
    "frequency": ("frequency", ""),
}
_DIRECTIONS = {"left": "left", "right": "right", "turn_left": "left", "turn_right": "right"}
_QUALIFIERS = {
    "altitude": {"climb": "climb", "descend": "descend", "stop_at": "stop", "maintain": "maintain"},
    "speed": {"reduce": "reduce", "increase": "increase", "maintain": "maintain"},
    "heading": _DIRECTIONS,
    "turn": _DIRECTIONS,
    "pressure": {"qnh": "QNH", "qfe": "QFE"},
}
_VERBS = dict.fromkeys(["climb", "descend", "stop_at"], "altitude")
_VERBS |= dict.fromkeys(["reduce", "increase"], "speed")
_VERBS |= dict.fromkeys([*_DIRECTIONS, "turn"], "heading")
_LIMITS = {"or_less": "or less", "at_most": "or less", "or_more": "or more", "at_least": "or more"}
_SPEED_LIMITS = ("or greater", "or less", "or more", "or faster", "or slower", "or better")
_BEFORE_VALUE = FILLERS | words("at_most at_least relative")
_BEFORE_RUNWAY = words(
    """land take_off line_up enter cross backtrack touch_and_go option holding_point taxi vacate ils
    rnav vor ndb localizer visual approach downwind base final"""
)
_UNIT_WORDS = words("unit approach departure arrival centre information")
_IN_UNIT_NAME = _UNIT_WORDS | FILLERS | {NAME, LETTER, "other", "frequency", "courtesy"}


def read_number(scanner: Scanner, at: int) -> Command | None:
    if scanner[at].word != NUMBER:
        return None
    type_, unit, inferred = _type_of(scanner, at)
    number, last = scanner[at], at
    if type_ == "number" and len(number.value) < 2:
        return None
    if type_ == "frequency":
        return _frequency(scanner, at, inferred)
    if _unit_after(scanner, at)[0] == type_:
        last += 1
    if type_ == "heading" and _is_relative_turn(scanner, at):
        type_ = "turn"
    if type_ in ("altitude", "transition_level") and not unit:
        unit, inferred = "m" if _is_chinese(scanner, at) else "", inferred or "unit"
    value, unit = read_value(type_, number.value, unit)
    if type_ == "runway" and (side := scanner.side_at(at + 1)):
        value, last = value and f"{value}{side}", at + 1
    first, qualifier, limit = _lead_in(scanner, at, type_)
    if type_ in ("heading", "turn") and not qualifier:
        last, qualifier = _direction_after(scanner, last)
    if scanner[last + 1].word in ("or_less", "or_more"):
        last, limit = last + 1, _LIMITS[scanner[last + 1].word]
    fields = {"qualifier": qualifier, "limit": limit, "inferred": inferred}
    mood = _mood_after(scanner, last)
    return scanner.take(
        type_, value, first, last, unit=unit, digits=number.value, mood=mood, **fields
    )


def read_missing_value(scanner: Scanner, at: int) -> Command | None:
    """A value that was announced, and then lost: "climb flight level [unintelligible]"."""
    word = scanner[at].word
    type_ = _NOUNS[word][0] if word in _NOUNS else _VERBS.get(word)
    if not type_:
        return None
    following = scanner.seek(at, 1)
    if scanner[following].word == "garbled":
        return scanner.take(type_, None, at, following)
    ordered = _VERBS.get(scanner[scanner.seek(at, -1)].word) == type_
    if ordered and word in ("flight_level", "heading"):
        return scanner.take(type_, None, at, at)
    return None


def _mood_after(scanner: Scanner, last: int) -> str:
    return "report" if scanner[scanner.seek(last, 1)].word == "closed" else ""


def _is_chinese(scanner: Scanner, at: int) -> bool:
    return scanner[at].chinese or scanner[at - 1].chinese


def _unit_after(scanner: Scanner, at: int) -> tuple[str, str]:
    after = scanner.joined(at + 1)
    if after.raw == "m" and len(scanner[at].raw) > 2 and scanner[at].raw[-3:].isdigit():
        return _UNITS["metres"]
    return _UNITS.get(after.word, ("", ""))


def _type_of(scanner: Scanner, at: int) -> tuple[str, str, str]:
    """The type, the unit if it was said, and whether the type is only inferred."""
    number, cue_at = scanner[at], scanner.seek(at, -1, _BEFORE_VALUE)
    cue, digits = scanner[cue_at], number.value
    if (said := _unit_after(scanner, at))[0]:
        named = _NOUNS.get(cue.word, said)[0]
        keeps_name = named in ("transition_level", "vertical_rate") and said[0] == "altitude"
        return named if keeps_name else said[0], said[1], ""
    if cue.word in ("qnh", "qfe") and cue.chinese and _is_height(scanner, cue_at, digits):
        return "altitude", "", ""
    if "." in digits and is_airband(digits.partition(".")[0]):
        return "frequency", "", ""
    adjacent = cue_at == at - 1 and not number.pause
    stray = (cue.word == "runway" and len(digits) > 2) or (number.pause and cue.word != "frequency")
    if cue.word in _NOUNS and (adjacent or not stray):
        return *_NOUNS[cue.word], ""
    following = scanner[at + 1 + bool(scanner.side_at(at + 1))]
    if following.word == "runway" and following.chinese and len(digits) <= 2:
        return "runway", "", ""
    if cue.word in _VERBS and not number.pause and _suits_verb(scanner, cue, at):
        return _VERBS[cue.word], "", ""
    if cue.word == "maintain" and len(digits) > 3 and digits.endswith("00"):
        return "altitude", "", ""
    if cue.word in _BEFORE_RUNWAY and read_value("runway", digits)[0]:
        return "runway", "", "" if len(digits) == 2 or scanner.side_at(at + 1) else "type"
    if _unit_name(scanner, at)[1] and len(digits) >= 3 - ("." in digits or cue.word == "unit"):
        return "frequency", "", ""
    return _type_by_shape(scanner, cue, at), "", "type"


def _is_height(scanner: Scanner, cue_at: int, digits: str) -> bool:
    """修正海压 gives a pressure, or the datum of a height: 下降到修正海压900."""
    verb = scanner[scanner.seek(cue_at, -1)].word
    ordered = verb in _QUALIFIERS["altitude"] or verb == "altitude"
    return (ordered and digits.endswith("0")) or len(digits) == 2 or digits.endswith("200")


def _suits_verb(scanner: Scanner, verb: Token, at: int) -> bool:
    digits = scanner[at].value
    if _VERBS[verb.word] == "heading":
        return len(digits) == 3 or (len(digits) == 2 and verb.word.startswith("turn"))
    return len(digits) > 1 or verb.raw.endswith(" to")


def _type_by_shape(scanner: Scanner, cue: Token, at: int) -> str:
    digits = scanner[at].value
    if len(digits) <= 2 and read_value("runway", digits)[0]:
        following = scanner[at + 1].word
        if scanner.side_at(at + 1) or (len(digits) == 2 and following in ("cleared", "line_up")):
            return "runway"
    if len(digits) >= 4 and digits.endswith("00") and digits.isdigit() and len(digits) <= 5:
        return "altitude"
    if "." in digits and read_value("pressure", digits)[0] and cue.word not in _UNIT_WORDS:
        return "pressure"
    named = cue.word in _UNIT_WORDS and cue.label != "AREA"
    if digits.startswith((".", "0.")) and (named or len(digits.partition(".")[2]) == 2):
        return "frequency" if named else "speed"
    if (named or len(digits) > 4 or "." in digits) and read_value("frequency", digits)[0]:
        return "frequency"
    if cue.word == "maintain" and scanner[at + 1].raw in _SPEED_LIMITS:
        return "speed"
    holds_level = cue.word in ("maintain", "passing", "cleared")
    if holds_level and read_value("altitude", digits, "m" if _is_chinese(scanner, at) else "")[0]:
        return "altitude"
    return "number"


def _is_relative_turn(scanner: Scanner, at: int) -> bool:
    said_heading = scanner[scanner.seek(at, -1)].word == "heading"
    by_degrees = scanner[at - 1].raw == "by" or scanner[at + 1].word == "degrees"
    return len(scanner[at].value) < 3 and (by_degrees or not said_heading)


def _lead_in(scanner: Scanner, at: int, type_: str) -> tuple[int, str, str]:
    """Walks back over the words that belong to a value, for its start, qualifier and limit."""
    qualifiers = _QUALIFIERS.get(type_, {})
    first, qualifier, limit = at, "", ""
    for place in range(at - 1, at - 9, -1):
        word = scanner[place].word
        datum = type_ == "altitude" and word in ("qnh", "qfe") and scanner[place].chinese
        if word in qualifiers:
            # "Climb and maintain" is a climb.
            qualifier = qualifiers[word] if qualifier in ("", "maintain") else qualifier
        elif word in ("at_most", "at_least"):
            limit = _LIMITS[word]
        elif word in FILLERS or word in ("and", "relative"):
            continue
        elif not (datum or _NOUNS.get(word, ("",))[0] == type_ or _VERBS.get(word) == type_):
            break
        first = place
    return first, qualifier, limit


def _direction_after(scanner: Scanner, last: int) -> tuple[int, str]:
    """Finds the side in "ten degrees to the left"."""
    place = scanner.seek(last, 1)
    leads_on = scanner.joined(place + 1).word in (NUMBER, "heading", "downwind", "base", "direct")
    if scanner[place].word in _DIRECTIONS and not leads_on:
        return place, _DIRECTIONS[scanner[place].word]
    return last, ""


def _unit_name(scanner: Scanner, at: int) -> tuple[int, bool]:
    """Where the words that name a unit before this place start, and whether "contact" leads."""
    first = at
    while at - first < 10 and scanner[first - 1].word in _IN_UNIT_NAME:
        first -= 1
    if scanner[first - 1].word == "contact":
        return first, True
    owner = scanner[scanner.seek(at, -1)]
    if owner.word not in _UNIT_WORDS and owner.span != scanner[at].span:
        return at, False
    while first < at and (scanner[first].span != owner.span or not owner.label):
        first += 1
    return first, False


def _frequency(scanner: Scanner, at: int, inferred: str) -> Command:
    first, ordered = _unit_name(scanner, at)
    name = [
        scanner[place]
        for place in range(first, at)
        if scanner[place].word not in FILLERS | {"frequency", "courtesy"}
    ]
    unit_name = scanner.text[name[0].start : name[-1].end] if name else ""
    digits = scanner[at].value
    # In America "ground point seven" is 121.7.
    ground = digits.startswith(".") and any(token.raw == "ground" for token in name)
    value, unit = read_value("frequency", f"121{digits}" if ground else digits)
    fields = {"unit": unit, "digits": digits, "mood": "" if ordered else _mood_after(scanner, at)}
    command = scanner.take("frequency", value, first - ordered, at, **fields)
    return replace(command, qualifier=unit_name, inferred=inferred)
