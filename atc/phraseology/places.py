"""Commands whose value is a name: waypoints, procedures, taxiways and where to hold short."""

from .records import Command
from .scanner import FILLERS, Scanner
from .tokens import LETTER, NAME, NUMBER, Token, words
from .values import read_value

_PROCEDURES = ("departure", "arrival")
_BEFORE_WAYPOINT = FILLERS | words("direct point proceed")
_BEFORE_TAXIWAY = FILLERS | words("taxiway via holding_point left right")
_TAXI_CUES = words("via taxi taxiway holding_point vacate")
_WAYPOINT_CUES = words("direct proceed via cleared cleared_to cross hold")
_UNITS = words("feet metres knots degrees")


def read_procedure(scanner: Scanner, at: int) -> Command | None:
    """A standard departure or arrival: "BALTU seven foxtrot", "TERPZ seven departure"."""
    name, number = scanner[at], scanner.joined(at + 1)
    if name.word != NAME or name.chinese or number.word != NUMBER or len(number.value) > 2:
        return None
    letter = scanner.joined(at + 2).value if scanner.joined(at + 2).word == LETTER else ""
    last = at + 1 + bool(letter)
    kind = scanner.joined(last + 1).word if scanner.joined(last + 1).word in _PROCEDURES else ""
    tagged = name.label == "OBJECT" and name.span == scanner[last].span and len(name.raw) > 2
    routed = scanner[scanner.seek(at, -1)].word == "via" and len(number.value) == 1
    if not (kind or (tagged and (routed or (letter and len(number.value) == 1)))):
        return None
    value = name.value + number.value + letter
    return scanner.take("route", value, at, last + bool(kind), qualifier=kind)


def read_waypoint(scanner: Scanner, at: int) -> Command | None:
    cue = scanner[at].word
    steers = cue in ("turn_left", "turn_right") or scanner[at].raw in ("fly", "continue", "go")
    if steers and _is_reporting_point(scanner[scanner.seek(at, 1)]):  # "turn left to RASIM"
        return _steered_to(scanner, scanner.seek(at, 1))
    if cue not in _WAYPOINT_CUES:
        return None
    start = scanner.seek(at, 1, _BEFORE_WAYPOINT)
    direct = any(scanner[place].word == "direct" for place in range(at, start))
    if not direct and (scanner[start].label != "OBJECT" or scanner[start].pause):
        return None
    name, last = _name_at(scanner, start)
    names_approach = scanner.joined(last + 1).word in ("visual", "approach") and cue == "cleared"
    if not name or names_approach or (cue == "via" and not _is_reporting_point(scanner[start])):
        return None
    if scanner.joined(last + 1).word in ("vor", "ndb", "taxiway"):
        last += 1
    if direct or cue == "proceed":
        return scanner.take("waypoint", name, at, last, qualifier="direct")
    if cue == "via":
        return scanner.take("waypoint", name, at, last, qualifier=cue)
    if cue in ("cross", "hold"):
        return scanner.take("waypoint", name, at, last, qualifier=cue, mood="condition")
    return scanner.take("destination", name, at, last)


def _steered_to(scanner: Scanner, at: int) -> Command | None:
    alone = scanner[at + 1].span != scanner[at].span
    return (
        scanner.take("waypoint", scanner[at].value, at, at, qualifier="direct") if alone else None
    )


def read_bare_waypoint(scanner: Scanner, at: int) -> Command | None:
    """Five letters alone in a span are, by their shape, a reporting point."""
    token = scanner[at]
    alone = token.span not in (scanner[at - 1].span, scanner[at + 1].span)
    if _is_reporting_point(token) and alone:
        return scanner.take("waypoint", token.value, at, at, inferred="type")
    return None


def _is_reporting_point(token: Token) -> bool:
    return token.word == NAME and token.label == "OBJECT" and len(token.raw) == 5


def _name_at(scanner: Scanner, at: int) -> tuple[str, int]:
    first, last = scanner[at], at
    if first.chinese and first.label == "OBJECT" and first.word in (NAME, NUMBER, "climb"):
        while scanner.joined(last + 1).span == first.span and scanner[last + 1].chinese:
            last += 1
        # 三亚 is a place, but 三六右 is a runway.
        runway = first.word == NUMBER and (last == at or scanner.side_at(at + 1))
        return ("", at) if runway else (scanner.text[first.start : scanner[last].end], last)
    if first.word not in (NAME, LETTER):
        return "", at
    while (token := scanner.joined(last + 1)).word == first.word and last - at < 5:
        if token.span != first.span or (first.word == NAME and not (first.label or first.chinese)):
            break
        last += 1
    name = (" " if first.word == NAME and not first.chinese else "").join(
        scanner[place].value for place in range(at, last + 1)
    )
    number = scanner.joined(last + 1)
    coded = len(name) <= 2 or number.start == scanner[last].end
    if number.word == NUMBER and coded and number.span == first.span:
        name, last = name + number.value, last + 1
    return (name, last) if len(name) > 1 or len(first.raw) > 1 else ("", at)


def read_hold_short(scanner: Scanner, at: int) -> Command | None:
    if scanner[at].word != "hold_short":
        return None
    step = -1 if scanner[at].chinese else 1  # Chinese names the place first
    place = scanner.seek(at, step, FILLERS | {"runway", "taxiway", "holding_point"})
    if step < 0 and scanner.side_at(place) and scanner[place - 1].word == NUMBER:
        place -= 1
    if step < 0 and scanner[place].word == NUMBER and scanner[place - 1].word == LETTER:
        place -= 1
    value: str | None
    digits = scanner[place].value if scanner[place].word == NUMBER else ""
    if digits and len(digits) <= 2:
        side = scanner.side_at(place + 1)
        runway = read_value("runway", digits)[0]
        value, last = f"{runway}{side}" if runway else None, place + bool(side)
    else:
        value, last = _taxiway_at(scanner, place)
    if value == "":
        return scanner.take("hold_short", "", at, at)
    return scanner.take("hold_short", value, min(at, place), max(at, last), digits=digits)


def read_taxi_route(scanner: Scanner, at: int) -> Command | None:
    token = scanner[at]
    cued = token.word in _TAXI_CUES
    opens_span = token.label == "OBJECT" and scanner.tokens[at - 1].span != token.span
    if not (cued or (token.word == LETTER and (opens_span or at == 0))):
        return None
    place = scanner.seek(at, 1, _BEFORE_TAXIWAY) if cued else at
    route: list[str] = []
    while (found := _taxiway_at(scanner, place))[0]:
        route.append(found[0])
        last = found[1]
        place = scanner.seek(last, 1, {"and", "taxiway"})
    if not route:
        return None
    inferred = "" if cued else "type"
    return scanner.take("taxi_route", " ".join(route), at, last, inferred=inferred)


def _taxiway_at(scanner: Scanner, at: int) -> tuple[str, int]:
    token, number = scanner[at], scanner.joined(at + 1)
    two_letters = token.word == NAME and len(token.raw) == 2 and token.raw.isascii()
    plain_word = token.raw in ("a", "i") and not token.label
    if not (token.word == LETTER or (two_letters and token.label == "OBJECT")) or plain_word:
        return "", at
    numbered = number.word == NUMBER and len(number.value) <= 2 and number.span == token.span
    if numbered and scanner[at + 2].word not in _UNITS:
        return token.value + number.value, at + 1
    return token.value, at


def read_label(scanner: Scanner, at: int) -> Command | None:
    """The letter of the ATIS, or a stand."""
    word, place = scanner[at].word, scanner.seek(at, 1, {"filler", "label"})
    if word == "information" and scanner[place].word == LETTER:
        return scanner.take("information", scanner[place].value, at, place)
    if word != "stand":
        return None
    last = place + (scanner[place].word == LETTER)
    if scanner.joined(last).word != NUMBER:
        return None
    value = "".join(scanner[each].value for each in range(place, last + 1))
    return scanner.take("stand", value, at, last)
