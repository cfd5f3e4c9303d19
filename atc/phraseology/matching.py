"""Finds, for each command of an instruction, the part of the readback that answers it."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from .commands import Reading
from .comparison import Match, compare, compare_names, opposed
from .records import Command
from .tokens import LETTER, NAME, NUMBER
from .values import NUMERIC_TYPES, read_value

_MOST_COMMANDS = 40  # far beyond a real transmission; it bounds the work on a pasted page
_MOST_TOKENS = 400
_SHORTEST_PART = 2  # digits, of a value run together with another


class Answer(NamedTuple):
    given: Command
    heard: Command | None
    match: Match


def values_of(reading: Reading) -> list[Command]:
    """The distinct commands that a readback could repeat."""
    distinct: dict[tuple[object, ...], Command] = {}
    for command in reading.commands:
        if command.type not in ("callsign", "contact") and command.mood != "not":
            key = (command.type, command.value or command.digits, command.unit, command.mood)
            if key not in distinct or (command.qualifier and not distinct[key].qualifier):
                distinct[key] = command
    return list(distinct.values())


def answers(instruction: Reading, readback: Reading, extra: list[Command]) -> list[Answer]:
    """`extra` are more commands to take as heard. Agreements are settled before disagreements."""
    given = values_of(instruction)
    unclaimed = [each for each in readback.commands if each.type != "callsign"] + extra
    unclaimed = _parted(unclaimed[:_MOST_COMMANDS], given[:_MOST_COMMANDS])
    unclaimed.sort(key=lambda command: command.inferred == "type")
    order = sorted(given[:_MOST_COMMANDS], key=lambda each: (bool(each.mood), bool(each.inferred)))
    found: dict[Command, Answer] = {}
    for wanted in (Match.SAME, Match.DIFFERENT, Match.UNCLEAR):
        for command in (each for each in order if each not in found):
            for heard in unclaimed:
                if _may_answer(command, heard, wanted) and compare(command, heard) is wanted:
                    found[command] = Answer(command, heard, wanted)
                    # Saying a value twice must not leave one over to contradict another item.
                    unclaimed = [each for each in unclaimed if not _repeats(each, heard)]
                    break
            else:
                if wanted is Match.SAME and (echo := _said_otherwise(command, given, readback)):
                    found[command] = Answer(command, echo, wanted)
                    unclaimed = [each for each in unclaimed if not _overlap(each, echo)]
    beyond = dict.fromkeys(given[_MOST_COMMANDS:], Match.UNCLEAR)
    return [
        found.get(each) or Answer(each, None, beyond.get(each, Match.UNRELATED)) for each in given
    ]


def _repeats(a: Command, b: Command) -> bool:
    same = (a.type, a.value, a.qualifier) == (b.type, b.value, b.qualifier)
    return a is b or (same and a.readable and not a.inferred)


def _overlap(a: Command, b: Command) -> bool:
    return a.start < b.end and b.start < a.end


def _may_answer(given: Command, heard: Command, wanted: Match) -> bool:
    if heard.mood in ("not", "request", "passing") and heard.mood != given.mood:
        # A level that was only to be reported may come back with any of these words.
        return wanted is Match.SAME and bool(given.mood or heard.mood == "passing")
    if wanted is Match.SAME:
        return True
    loose = given.mood in ("confirm", "request") or (given.mood and heard.inferred == "type")
    return not loose


def _parted(heard: list[Command], given: list[Command]) -> list[Command]:
    """Cuts a bare run of digits where one end of it is a value that was given."""
    known = [each.digits.replace(".", "") for each in given if len(each.digits) >= _SHORTEST_PART]
    # A frequency may come back without its first digit.
    channels = [each.digits for each in given if each.type == "frequency" and each.readable]
    short = [digits.replace(".", "")[1:] for digits in channels if len(digits) > 4]
    parted = []
    for command in heard:
        loose = command.inferred == "type" or not command.readable
        parts = _cut(command.digits.replace(".", ""), known + short) if loose else []
        whole = any(compare(each, command) is Match.SAME for each in given)
        if len(parts) < 2 or whole or len(known) < 2:
            parted.append(command)
        else:
            bare = replace(command, type="number", unit="", readable=True, inferred="type")
            parted += [replace(bare, value=part, digits=part) for part in parts]
    return parted


def _cut(digits: str, known: list[str]) -> list[str]:
    for value in known:
        if len(digits) - len(value) >= _SHORTEST_PART and len(digits) > 4:
            if digits.startswith(value):
                return [value, *_cut(digits[len(value) :], known)]
            if digits.endswith(value):
                return [*_cut(digits[: -len(value)], known), value]
    return [digits]


def _said_otherwise(
    given: Command, instruction: list[Command], readback: Reading
) -> Command | None:
    """Looks for a value that the readback holds in some other form than its own command."""
    heard = readback.commands[:_MOST_COMMANDS]
    if given.type in ("waypoint", "destination", "route", "information", "stand"):
        return _name_in(given, readback)
    if given.type in ("hold_short", "runway"):
        # "Runway 27, holding short" and "hold short of runway 27" say the same.
        holds = any(each.type == "hold_short" and each.value == "" for each in instruction + heard)
        other = "runway" if given.type == "hold_short" else "hold_short"
        same = (each for each in heard if each.type == other and each.value == given.value)
        holding = any(each.type == "hold_short" for each in heard)
        if found := next(same, None) if holds and holding else None:
            return found
    if given.type == "taxi_route":
        return _taxiways_in(instruction, heard)
    if given.type in NUMERIC_TYPES and given.digits:
        return _split_number_in(given, readback) or _thousands_in(given, readback)
    return _word_in(given, readback)


def _name_in(given: Command, readback: Reading) -> Command | None:
    tokens = [token for token in readback.tokens[:_MOST_TOKENS] if token.label != "CALLSIGN"]
    for first, token in enumerate(tokens):
        name = ""
        for last in tokens[first : first + 6]:
            name += last.value if last.word in (NAME, LETTER, NUMBER) else last.raw.upper()
            name = name.replace(" ", "")
            whole = len(name) > 1 or last.word == LETTER
            named = name.isascii() or len(name) >= len(str(given.value))
            if whole and named and compare_names(str(given.value), name) is Match.SAME:
                return replace(given, start=token.start, end=last.end)
    return None


def _taxiways_in(instruction: list[Command], heard: list[Command]) -> Command | None:
    """A route may come back in other pieces than it was given in."""
    routes = [each for each in heard if each.type == "taxi_route"]
    places = [each for each in instruction if each.type in ("taxi_route", "hold_short")]
    allowed = {name for each in places for name in str(each.value).split()}
    named = {name for each in routes for name in str(each.value).split()}
    return routes[0] if len(places) > 1 and routes and named <= allowed else None


def _split_number_in(given: Command, readback: Reading) -> Command | None:
    for left, right in pairwise(readback.commands[:_MOST_COMMANDS]):
        same_kind = left.inferred == "type" or left.type == given.type
        if not (given.readable and left.digits and same_kind and right.inferred == "type"):
            continue
        if any(left.end <= token.start < right.start for token in readback.tokens[:_MOST_TOKENS]):
            continue
        # After a hesitation the speaker may step back: "decimal one er one seven five".
        hesitates = right.start - left.end > 2
        repeats = range(len(right.digits) if hesitates else 1)
        joins = [
            left.digits + right.digits[n:]
            for n in repeats
            if left.digits.endswith(right.digits[:n])
        ]
        if any(read_value(given.type, each, given.unit)[0] == given.value for each in joins):
            return None if opposed(given, left) else replace(given, start=left.start, end=right.end)
    return None


def _thousands_in(given: Command, readback: Reading) -> Command | None:
    """One digit gives no command, but as a keyword of its own "three" answers 3,000 feet."""
    tokens = readback.tokens[:_MOST_TOKENS]
    for token in tokens if (given.type, given.unit) == ("altitude", "ft") else ():
        if token.label == "OBJECT" and f"{token.value}000" == given.digits:
            echo = replace(given, start=token.start, end=token.end)
            alone = sum(each.span == token.span for each in tokens) == 1
            if alone and not any(_overlap(echo, each) for each in readback.commands):
                return echo
    return None


# Short ways of reading back a set phrase, by its type and value.
_SHORT_FORMS: dict[tuple[str, object], tuple[str, ...]] = {
    ("heading", "present"): ("heading", "航 向"),
    ("heading", "runway"): ("straight",),
    ("clearance", "hold position"): ("holding", "hold", "等 待"),
    ("clearance", "take-off"): ("cleared to go",),
    ("clearance", "cross"): ("cross", "crossing", "穿 越"),
}


def _word_in(given: Command, readback: Reading) -> Command | None:
    forms = _SHORT_FORMS.get((given.type, given.value), ())
    token = next((token for token in readback.tokens if token.raw in forms), None)
    turns = any(each.type == "heading" and each.qualifier for each in readback.commands)
    if given.type == "heading" and turns:
        return None
    return replace(given, start=token.start, end=token.end) if token else None
