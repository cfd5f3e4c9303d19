"""Sets aside the numbers that instruct nobody: wind, weather, traffic, distances and times."""

from .scanner import Scanner
from .tokens import NUMBER, words

_TOPICS = words("wind traffic weather")
_INSTRUCTS = words(
    "cleared qnh qfe altimeter contact squawk hold_short line_up go_around hold_position"
)
_IMPERATIVES = words("climb descend maintain turn_left turn_right reduce")
_WIND_LINKS = words("wind weather gusting degrees at filler at_most")
_WIND_WORDS = _WIND_LINKS | words("knots metres feet measure")


def set_aside(scanner: Scanner) -> None:
    for at in range(len(scanner.tokens)):
        token = scanner[at]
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


def _end_of_topic(scanner: Scanner, first: int) -> int:
    topic, at = scanner[first], first + 1
    while topic.label == "OBJECT" and scanner[at].span == topic.span:
        token = scanner[at]
        orders = token.word in _IMPERATIVES and not (token.raw.endswith("ing") or token.chinese)
        if token.word in _INSTRUCTS or orders or (token.word, topic.word) == ("runway", "wind"):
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
    return at


def _end_of_traffic(scanner: Scanner, at: int) -> int:
    """A description that the tagger broke up runs on to the next order, if it gave a position."""
    if not any(scanner[place].word == "measure" for place in range(at - 6, at + 3)):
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
