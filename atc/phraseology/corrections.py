"""After "correction" the later value stands."""

from bisect import bisect_left
from dataclasses import replace

from .callsigns import parts_of
from .records import Command
from .tokens import Token
from .values import NUMERIC_TYPES, read_value

_REACH = 6  # how many commands back a correction may refer


def corrected(commands: list[Command], tokens: list[Token]) -> list[Command]:
    starts = [command.start for command in commands]
    # The first command after each marker, and whether the marker surely means a correction.
    marked = {
        bisect_left(starts, token.end): token.word == "correction"
        for token in tokens
        if token.word in ("correction", "sorry")
    }
    standing: list[Command] = []
    correcting = False
    for index, command in enumerate(commands):
        if marked.get(index) and (callsign := _new_flight_number(standing, command)):
            standing[-1] = callsign
            continue
        # Several values may be restated: a correction lasts while each replaces another.
        if index in marked or correcting:
            reach = _REACH if marked.get(index, True) else 1
            place = _replaced(standing, command, reach, first=index in marked)
            correcting = place is not None and marked.get(index, True)
            if place is not None:
                command = _in_place_of(standing.pop(place), command)
        standing.append(command)
    return standing


def _new_flight_number(standing: list[Command], later: Command) -> Command | None:
    """The callsign of "Speedbird 62, correction 61", if the digits can correct nothing else."""
    if not standing or standing[-1].type != "callsign" or later.type != "number":
        return None
    callsign = str(standing[-1].value)
    flight = parts_of(callsign)[1]
    rivals = any(len(each.digits) == len(later.digits) for each in standing[-_REACH:])
    if rivals or not flight.isdigit() or len(flight) != len(later.digits):
        return None
    value = callsign.removesuffix(flight) + later.digits
    return replace(later, type="callsign", value=value, digits="", inferred="")


def _replaced(standing: list[Command], later: Command, reach: int, first: bool) -> int | None:
    places = range(len(standing) - 1, max(len(standing) - reach, 0) - 1, -1)
    for place in places if first else places[1:]:
        earlier = standing[place]
        new_side = earlier.type == "direction" and later.qualifier in ("left", "right")
        if earlier.type == later.type or (
            first and (new_side or _as_type_of(earlier, later).readable)
        ):
            return place
    return None


def _in_place_of(earlier: Command, later: Command) -> Command:
    if (retyped := _as_type_of(earlier, later)).readable:
        later = retyped
    return replace(later, qualifier=later.qualifier or earlier.qualifier, mood=earlier.mood)


def _as_type_of(earlier: Command, later: Command) -> Command:
    """A bare number read as what it corrects: "heading 120, correction 110"."""
    bare = later.inferred == "type" and later.type != earlier.type
    if not (bare or earlier.inferred == "type") or earlier.type not in NUMERIC_TYPES:
        return replace(later, readable=False)
    if not bare:
        return replace(later, readable=later.readable and len(later.digits) == len(earlier.digits))
    value, unit = read_value(earlier.type, later.digits, earlier.unit)
    return replace(
        later,
        type=earlier.type,
        value=value,
        unit=unit,
        readable=value is not None,
        inferred=earlier.inferred,
    )
