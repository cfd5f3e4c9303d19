"""Commands that are set phrases: clearances, approaches, circuit legs and turns without a value."""

from .records import Command
from .scanner import FILLERS, Scanner
from .tokens import LETTER, NAME, NUMBER, words

# These are only talk ("after landing", "ready for take-off") until "cleared" goes with them.
_NEED_CLEARED = {
    "land": "land",
    "take_off": "take-off",
    "touch_and_go": "touch and go",
    "stop_and_go": "stop and go",
    "low_approach": "low approach",
    "option": "option",
    "push_back": "push back",
    "start_up": "start up",
}
_ORDERS = {
    "line_up": "line up",
    "enter": "line up",
    "cross": "cross",
    "backtrack": "backtrack",
    "go_around": "go around",
    "hold_position": "hold position",
}
_APPROACHES = words("ils rnav vor ndb localizer visual")
_AFTER_CLEARED = FILLERS | words("after other and runway left right centre") | {NUMBER, NAME}
_LEGS = words("downwind base final crosswind circuit")


def read_clearance(scanner: Scanner, at: int) -> Command | None:
    word = scanner[at].word
    if word in _NEED_CLEARED:
        cleared = _cleared_at(scanner, at)
        mood = "" if cleared is not None else "report"
        first = cleared if cleared is not None and _is_beside(scanner, cleared, at) else at
        return scanner.take("clearance", _NEED_CLEARED[word], first, at, mood=mood)
    if word in ("cross", "enter") and not _runway_follows(scanner, at):
        return None
    return scanner.take("clearance", _ORDERS[word], at, at) if word in _ORDERS else None


def _cleared_at(scanner: Scanner, at: int) -> int | None:
    """Numbers are read first, so this looks through tokens that are taken."""
    for place in range(at - 1, max(at - 7, -1), -1):
        token = scanner.tokens[place]
        if token.word == "cleared":
            return place
        if token.word not in _AFTER_CLEARED or token.raw in ("after", "before"):
            break
    following = [token.raw for token in scanner.tokens[at + 1 : at + 4]]
    return at if "approved" in following else None


def _is_beside(scanner: Scanner, first: int, last: int) -> bool:
    return all(scanner[place].word for place in range(first, last))


def _runway_follows(scanner: Scanner, at: int) -> bool:
    if scanner[at - 1].raw == "the":  # "the crossing runway"
        return False
    following = [token for token in scanner.tokens[at + 1 : at + 5] if token.word not in FILLERS]
    if not following:
        return scanner[at].word == "cross" and scanner[at].label == "ACTION"
    first = following[0]
    measured = any(token.word in ("measure", "feet") for token in following[1:2])
    return first.word == "runway" or (
        first.word == NUMBER and first.value.zfill(3) <= "036" and not measured
    )


def read_approach(scanner: Scanner, at: int) -> Command | None:
    token, cleared = scanner[at], _cleared_at(scanner, at)
    if token.word not in _APPROACHES and (token.word != "approach" or cleared is None):
        return None
    last = at
    value = "" if token.word == "approach" else token.word.upper()
    if value and scanner.joined(at + 1).word == LETTER and scanner[at + 1].value >= "U":
        value, last = f"{value} {scanner[at + 1].value}", at + 1
    if scanner.joined(last + 1).word == "approach":
        last += 1
    elif token.word in ("vor", "ndb", "visual") and cleared is None:
        return None
    first = cleared if cleared is not None and _is_beside(scanner, cleared, at) else at
    established = scanner[scanner.seek(at, -1)].raw == "established"
    mood = "" if cleared is not None else "report" if established else "expect"
    return scanner.take("approach", value, first, last, mood=mood)


def read_word_value(scanner: Scanner, at: int) -> Command | None:
    word, following = scanner[at].word, scanner.joined(at + 1).word
    if word in ("present_heading", "runway_heading"):
        return scanner.take("heading", word.removesuffix("_heading"), at, at)
    if word == "squawk" and following in ("vfr", "ident"):
        return scanner.take("squawk", "VFR" if following == "vfr" else "ident", at, at + 1)
    if word in _LEGS:
        first = scanner.seek(at, -1, {"filler"})
        side = scanner[first].word.removeprefix("turn_")
        if side in ("left", "right"):
            return scanner.take("circuit", word, first, at, qualifier=side)
        return scanner.take("circuit", word, at, at)
    return None


def read_direction(scanner: Scanner, at: int) -> Command | None:
    """A turn with no heading: "turn left direct...", "vacate right"."""
    token = scanner[at]
    side = token.word.removeprefix("turn_")
    if side in ("left", "right") and (token.word != side or token.label == "ACTION"):
        return scanner.take("direction", side, at, at)
    return None


def read_contact(scanner: Scanner, at: int) -> Command | None:
    """A unit to call, with no frequency."""
    if scanner[at].word != "contact":
        return None
    first = last = scanner.seek(at, 1)
    while scanner[last].word == NAME and last - first < 4:
        last += 1
    if scanner[last].word not in ("unit", "approach", "departure", "centre"):
        return None
    return scanner.take("contact", scanner.text[scanner[first].start : scanner[last].end], at, last)
