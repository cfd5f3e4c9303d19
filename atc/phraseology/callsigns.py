"""Callsigns in normal form: "BAW21", "N123AB", "GABCD", or "PURDUE 14" for an unknown operator."""

import re
from dataclasses import replace

from .airlines import Airlines, alike
from .numbers import with_numbers
from .records import Utterance
from .tokens import LETTER, NAME, NUMBER, Token, tokens_of, words

# A type does not tell aircraft apart: "Cessna 3AB" may also be "Skyhawk 3AB".
_AIRCRAFT = words(
    """cessna skyhawk skylane stationair centurion cardinal caravan citation piper cherokee archer
    warrior arrow dakota seminole seneca saratoga malibu meridian tomahawk aztec navajo comanche
    lance cub supercub beech beechcraft bonanza baron duchess kingair sundowner musketeer mooney
    cirrus diamond diamondstar twinstar katana grumman tiger cheetah citabria decathlon husky maule
    stearman luscombe tecnam robin robinson pilatus tbm socata lancair rv experimental helicopter
    copter heli glider ultralight lear learjet gulfstream falcon challenger hawker phenom embraer
    twin twincessna student medevac lifeguard sportcruiser zlin extra pitts champ bell
    直升机 塞斯纳"""
)
_NOISE = words("weight courtesy roger and to for sorry negative garbled")
_LONGEST_NAME = 8  # in tokens, which in Chinese are characters
_LONGEST_CALLSIGN = 24
_PARTS = re.compile(r"(?:(\S+) |([A-Z]{3})(?=\d))?(.*)", re.DOTALL)


def normal_callsign(text: str, airlines: Airlines | None = None) -> str:
    tokens = tokens_of(Utterance(text, [(0, len(text), "CALLSIGN")]))
    return read_callsign(tokens, airlines or Airlines.built_in())


def read_callsign(tokens: list[Token], airlines: Airlines) -> str:
    """`tokens` have not been through `with_numbers`, as a digit may be part of a name: 九元."""
    if len(tokens) > _LONGEST_CALLSIGN:
        return ""
    corrections = [index for index, token in enumerate(tokens) if token.word == "correction"]
    if corrections:
        return read_callsign(tokens[corrections[-1] + 1 :], airlines)
    operator, rest = _operator(tokens, airlines)
    name, flight = "", ""
    for token in with_numbers([replace(token, label="CALLSIGN", pause=False) for token in rest]):
        if token.word in (NUMBER, LETTER):
            flight += token.value.replace(".", "")
        elif _is_written_letters(token, rest, bool(flight)):
            flight += token.raw.upper()
        elif token.word not in _NOISE and not flight:
            name += token.raw.replace(" ", "")
    if not flight:
        return ""
    if operator:
        return _joined(operator, flight)
    if not name or name in _AIRCRAFT or any(token.raw in _AIRCRAFT for token in rest):
        return flight
    return f"{name.upper()} {flight}"


def _joined(designator: str, flight: str) -> str:
    return designator + flight if flight[:1].isdigit() else f"{designator} {flight}"


def _is_written_letters(token: Token, tokens: list[Token], after_flight: bool) -> bool:
    """The "AB" of N123AB, the "OK" and "RUA" of OK-RUA, or all of a typed GABCD."""
    if not (token.raw.isascii() and token.raw.isalpha()) or token.raw in _AIRCRAFT:
        return False
    if after_flight:
        return len(token.raw) <= (4 if token.word == NAME else 2) and (
            token.word == NAME or any(other.end == token.start for other in tokens)
        )
    spoken = any(other.word == LETTER and len(other.raw) > 1 for other in tokens)
    numbered = any(other.word == NUMBER for other in tokens)
    if len(token.raw) <= 2:
        return token.word == NAME or token.raw == "ok" or not (spoken or numbered)
    joined = any(other.word == NUMBER and other.start == token.end for other in tokens)
    return (joined and len(token.raw) == 3) or (len(token.raw) <= 5 and not (spoken or numbered))


def _operator(tokens: list[Token], airlines: Airlines) -> tuple[str, list[Token]]:
    """The longest airline name before the flight number, and what follows that name."""
    for start, first in enumerate(tokens[:_LONGEST_NAME]):
        for end in range(min(len(tokens), start + _LONGEST_NAME), start, -1):
            name, rest = tokens[start:end], tokens[end:]
            # "Delta echo..." and "S-WA" are registrations.
            if first.word == LETTER and not _is_flight_number(rest):
                continue
            said = "".join(token.raw for token in name)
            designator = airlines.designator(said)
            if designator and (rest or designator != said.upper()):
                return designator, rest
        if first.word in (NUMBER, LETTER) or first.raw in _AIRCRAFT or len(first.raw) == 2:
            break
    return "", tokens


def _is_flight_number(tokens: list[Token]) -> bool:
    return bool(tokens) and tokens[0].word in (NUMBER, "oh", "double", "triple")


def parts_of(callsign: str) -> tuple[str, str]:
    """The operator, if there is one, and the flight number or registration."""
    match = _PARTS.fullmatch(callsign)
    assert match  # every part of the pattern is optional
    operator, flight = match[1] or match[2] or "", match[3]
    return operator, (flight.lstrip("0") or flight) if operator else flight


def same_aircraft(a: str, b: str) -> bool:
    (operator_a, flight_a), (operator_b, flight_b) = parts_of(a), parts_of(b)
    short, full = sorted([flight_a, flight_b], key=len)
    if not short:
        return False
    if operator_a and operator_b:
        if not alike(operator_a, operator_b):
            return False
        # BAW21 and BAW121 are two flights, but "Ryanair two kilo" is "Ryanair five two kilo".
        if short.isdigit():
            return short == full
    if short.lstrip("0") == full.lstrip("0") or (len(short) >= 2 and full.endswith(short)):
        return True
    # A registration keeps its nationality mark and its last two or three characters.
    return short[0].isalpha() and any(
        short[:mark] == full[:mark] and len(short[mark:]) in (2, 3) and full.endswith(short[mark:])
        for mark in (1, 2)
    )


def with_operator_of(callsign: str, other: str, airlines: Airlines) -> str:
    """`callsign` under the other's designator, if its unknown operator sounds like that airline."""
    (name, flight), designator = parts_of(callsign), parts_of(other)[0]
    unknown = name and not airlines.designator(name)
    if unknown and any(alike(name, known) for known in airlines.names_of(designator)):
        return _joined(designator, flight)
    return callsign


def may_be_same(a: str, b: str) -> bool:
    """Whether the two differ only as a clipped or misspelt callsign would."""
    operator_a, operator_b = parts_of(a)[0], parts_of(b)[0]
    if len(operator_a) == len(operator_b) == 3 and operator_a != operator_b:
        return False
    # Leading zeros count here: BAW056 has a wrong digit for BAW856, not a lost one.
    short, full = sorted(
        [a.removeprefix(operator_a).strip(), b.removeprefix(operator_b).strip()], key=len
    )
    one_lost = len(full) - len(short) == 1 and is_subsequence(short, full)
    return one_lost or short in full


def is_subsequence(part: str | list[str], whole: str | list[str]) -> bool:
    remaining = iter(whole)
    return all(element in remaining for element in part)
