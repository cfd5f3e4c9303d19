"""Mends the callsigns that the tagger cut short, split in two, missed or imagined."""

from dataclasses import replace
from itertools import groupby

from .airlines import Airlines
from .callsigns import read_callsign, same_aircraft
from .tokens import LETTER, NAME, NUMBER, Token

_LONGEST_NAME = 3  # tokens
_LONGEST_FLIGHT = 4


def with_mended_callsigns(tokens: list[Token], airlines: Airlines) -> list[Token]:
    tokens = list(tokens)
    for at in range(len(tokens)):
        _claim_airline(tokens, at, airlines)
    _extend(tokens, airlines)
    _release_values(tokens, airlines)
    return tokens


def callsign_places(tokens: list[Token]) -> list[list[int]]:
    groups = groupby(range(len(tokens)), lambda at: (tokens[at].label, tokens[at].span))
    return [list(places) for (label, _), places in groups if label == "CALLSIGN"]


def _spells(token: Token) -> bool:
    plain_word = token.raw in ("a", "i") and not token.label
    return token.word in (NUMBER, LETTER) and not token.pause and not plain_word


def _claim_airline(tokens: list[Token], at: int, airlines: Airlines) -> None:
    """An airline and its flight number, left untagged or taken for an object at either end."""
    if tokens[at].label == "CALLSIGN" or tokens[at].word not in (NAME, LETTER):
        return
    for after in range(min(at + _LONGEST_NAME, len(tokens) - 1), at, -1):
        name = tokens[at:after]
        if tokens[after].word != NUMBER or not airlines.designator("".join(t.raw for t in name)):
            continue
        end = after
        while end < min(len(tokens), after + _LONGEST_FLIGHT) and _spells(tokens[end]):
            end += 1
        opens = at < 4 and not any(token.label for token in tokens[:at])
        at_an_end = opens or all(token.word == "courtesy" for token in tokens[end : end + 3])
        taxiway = len(name) == 1 and name[0].word == LETTER  # "delta two"
        described = at > 0 and tokens[at - 1].span == name[0].span >= 0 and name[0].word == NAME
        described = described and tokens[at - 1].word != NUMBER  # "follow the Ryanair 737"
        if end > after and not (taxiway or described) and (at_an_end or not name[0].label):
            last = tokens[end - 1]
            span = last.span if last.label == "CALLSIGN" else -2 - at  # a number of its own
            tokens[at:end] = [replace(t, label="CALLSIGN", span=span) for t in tokens[at:end]]
            return


def _extend(tokens: list[Token], airlines: Airlines) -> None:
    """A callsign takes in untagged digits after it, and tagged ones if it has none of its own."""
    numbered = False
    borrowed = None
    for at, token in enumerate(tokens):
        before = tokens[at - 1] if at else token
        if before.label == "CALLSIGN" and token.span != before.span and _spells(token):
            split = token.label == "CALLSIGN" and not airlines.designator(token.raw)
            if split or not token.label or not numbered or token.span == borrowed:
                borrowed = token.span
                tokens[at] = token = replace(token, label="CALLSIGN", span=before.span)
        numbered = token.label == "CALLSIGN" and (
            token.word == NUMBER
            or (token.span == before.span and (numbered or (at > 0 and token.word == LETTER)))
        )


def _release_values(tokens: list[Token], airlines: Airlines) -> None:
    """Bare digits are a value, not a second aircraft, once a full callsign has opened the call."""
    groups = callsign_places(tokens)
    if len(groups) < 2 or all(tokens[at].word == NUMBER for at in groups[0]):
        return
    called = read_callsign([tokens[at] for at in groups[0]], airlines)
    for places in groups[1:]:
        said = [tokens[at] for at in places]
        bare = all(token.word in (NUMBER, "point") for token in said)
        if bare and not same_aircraft(called, read_callsign(said, airlines)):
            for at in places:
                tokens[at] = replace(tokens[at], label="OBJECT")
