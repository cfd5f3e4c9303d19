"""Sets aside the numbers that instruct nobody: wind, weather, traffic, distances and times."""

from .scanner import FILLERS, Scanner
from .tokens import NUMBER, words

_TOPICS = words("wind traffic weather")
_INSTRUCTS = words(
    "cleared qnh qfe altimeter contact squawk hold_short line_up go_around hold_position"
)
_IMPERATIVES = words("climb descend maintain turn_left turn_right reduce")
_WIND_LINKS = words("wind weather gusting degrees at filler at_most")
_WIND_WORDS = _WIND_LINKS | words("knots metres feet measure")
_MOVEMENTS = words("line_up enter hold_short hold_position go_around cross backtrack land vacate")
_AUXILIARIES = ("is", "will", "在", "正 在")


def set_aside(scanner: Scanner) -> None:
    for at in range(len(scanner.tokens)):
        token = scanner[at]
        if token.word == "traffic":
            scanner.described.update(_movement_of(scanner, at))
        if token.word in _TOPICS and token.label != "AREA":
            scanner.taken.update(range(at, _end_of_topic(scanner, at)))
        elif token.word == NUMBER and _is_wind_speed(scanner, at):
            direction = scanner.seek(at, -1, {"degrees", "at"})
            named = scanner[scanner.seek(direction, -1)].word == "heading"
            with_direction = (
                len(scanner[direction].value) == 3 and scanner[direction].word == NUMBER
            )
            scanner.taken.update(range(direction if with_direction and not named else at, at + 2))
        elif token.word == NUMBER and _is_measure(scanner, at):
            scanner.taken.add(at)


def _movement_of(scanner: Scanner, traffic: int) -> range:
    """The verb and runway of "traffic is lining up on runway 30", which order nothing."""
    verb = scanner.seek(traffic, 1, {"filler"})
    leading = [scanner[at] for at in range(traffic + 1, verb + 1)]
    # In "behind the landing traffic lining up" it is the speaker who moves.
    follows = any(scanner[traffic - n].raw in ("behind", "after", "landing") for n in (1, 2, 3))
    ongoing = "ing" in scanner[verb].raw and not follows
    described = ongoing or any(token.raw in _AUXILIARIES for token in leading)
    spoken_apart = any(token.pause or token.raw.startswith(("we", "you")) for token in leading)
    if scanner[verb].word not in _MOVEMENTS or not described or spoken_apart:
        return range(0)
    place = scanner.seek(verb, 1, FILLERS | {"runway"})
    return range(verb, place + 1 if scanner[place].word == NUMBER else verb + 1)


def _end_of_topic(scanner: Scanner, first: int) -> int:
    topic, at = scanner[first], first + 1
    while topic.label == "OBJECT" and scanner[at].span == topic.span:
        token = scanner[at]
        orders = token.word in _IMPERATIVES and not (token.raw.endswith("ing") or token.chinese)
        if token.word in _INSTRUCTS or orders or (token.word, topic.word) == ("runway", "wind"):
            return at
        if token.word == "runway" and _leads_to_clearance(scanner, at):
            # It may be the traffic's runway or the clearance's: checked, but never demanded.
            scanner.described.add(at)
            return at
        at += 1
    if topic.word == "traffic":
        return _end_of_traffic(scanner, at)
    while scanner[at].word in _WIND_WORDS or (
        scanner[at].word == NUMBER
        and (scanner[at - 1].word in _WIND_LINKS or scanner[at + 1].word == "knots")
        and scanner[at - 1].word != "knots"
    ):
        at += 1
    at_a_level = scanner[at - 1].word == "at" and scanner[at].word == "flight_level"
    return at + 2 if at_a_level and scanner[at + 1].word == NUMBER else at


def _leads_to_clearance(scanner: Scanner, runway: int) -> bool:
    following = scanner.seek(runway, 1, {NUMBER, "left", "right", "centre"})
    return scanner[following].word in ("cleared", "line_up")


def _end_of_traffic(scanner: Scanner, at: int) -> int:
    """A description in pieces runs on to the next order, given a position or type."""
    typed = any(scanner[place].raw in ("boeing", "airbus") for place in range(at, at + 3))
    if not (typed or any(scanner[place].word == "measure" for place in range(at - 6, at + 3))):
        return at
    while (token := scanner[at]).word and token.word not in _INSTRUCTS | {"runway"}:
        if not token.raw.endswith("ing") and (
            token.label == "ACTION" or token.word in _IMPERATIVES
        ):
            break
        at += 1
    return at


def _is_wind_speed(scanner: Scanner, at: int) -> bool:
    """Too slow for an aircraft, or run together with a direction: the word "wind" was lost."""
    ordered = scanner[scanner.seek(at, -1)].word in ("speed", "reduce", "increase", "maintain")
    digits = scanner[at].value
    slow = len(digits) < 3 and digits.zfill(2) < "40"
    return scanner[at + 1].word == "knots" and not ordered and (slow or len(digits) in (4, 5))


def _is_measure(scanner: Scanner, at: int) -> bool:
    before, after = scanner[scanner.seek(at, -1, {"filler"})], scanner.joined(at + 1)
    separation = after.word in ("feet", "metres") and scanner.joined(at + 2).word == "relative"
    return (
        after.word == "measure"
        or (after.word == "metres" and len(scanner[at].value) < 3)
        or (before.word == "label" and not scanner[at].pause)
        or (separation and scanner[at + 2].span == after.span)
    )
