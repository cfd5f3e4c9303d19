"""Other ways to cut a readback into spans.

In "two eight zero five two kilo" only the instruction shows where the level ends and the callsign
starts, and the tagger does not see the instruction.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from .airlines import Airlines
from .callsigns import parts_of, read_callsign, same_aircraft
from .records import Range, Utterance
from .tokens import LETTER, NAME, NUMBER, Token, tokens_of

_LONGEST_CALLSIGN = 10  # tokens
_OPEN_CLASSES = (NUMBER, LETTER, NAME)
_LONGEST_READBACK = 400  # characters

Spans = list[tuple[int, int, str]]


def other_cuts(
    readback: Utterance, called: str, runways: set[str], airlines: Airlines
) -> Iterator[Utterance]:
    if len(readback.text) > _LONGEST_READBACK:
        return
    yield from _callsign_cuts(readback, called, airlines)
    if (parted := _with_runway_apart(readback, runways)) != readback:
        yield parted
        yield from _callsign_cuts(parted, called, airlines)


def _callsign_cuts(readback: Utterance, called: str, airlines: Airlines) -> Iterator[Utterance]:
    yield replace(readback, spans=_joined(readback.text, list(readback.spans)))
    objects = [(a, b, "OBJECT" if label == "CALLSIGN" else label) for a, b, label in readback.spans]
    yield replace(readback, spans=objects)
    for start, end in _places_of(called, tokens_of(readback), airlines):
        for spans in (objects, _joined(readback.text, objects)):
            # Where spans overlap, the later one wins.
            yield replace(readback, spans=[*spans, (start, end, "CALLSIGN")])


def _with_runway_apart(readback: Utterance, runways: set[str]) -> Utterance:
    """Parts a runway that was given from the taxiway before it: "alfa two four"."""
    tokens = tokens_of(readback)
    for at, (first, second) in enumerate(pairwise(tokens)):
        spelt = first.word == second.word == NUMBER and first.value + second.value in runways
        lead = [token.word for token in tokens[max(at - 2, 0) : at] if token.span == first.span]
        if (
            spelt
            and first.label == "OBJECT"
            and (lead[-1:] == [LETTER] or lead == [LETTER, NUMBER])
        ):
            rest = (first.start, readback.spans[first.span][1], "OBJECT")
            return replace(readback, spans=[*readback.spans, rest])
    return readback


def with_closing_callsign(readback: Utterance, called: str, after: int) -> Utterance | None:
    """Marks an untagged ending, beyond `after`, that is the flight number but for one character."""
    tokens = [token for token in tokens_of(readback) if token.word != "courtesy"]
    flight = parts_of(called)[1]
    ending = tokens[-len(flight) :]
    if len(flight) < 3 or len(ending) < len(flight) or ending[0].start < after:
        return None
    if any(token.word not in (NUMBER, LETTER) or len(token.value) > 1 for token in ending):
        return None
    # Digits alone could be any value, unless the operator's name leads them.
    name = tokens[-len(flight) - 1 :][0].raw.upper()
    if flight.isdigit() and name != parts_of(called)[0]:
        return None
    if sum(token.value != each for token, each in zip(ending, flight, strict=True)) > 1:
        return None
    return replace(readback, spans=[*readback.spans, (ending[0].start, ending[-1].end, "CALLSIGN")])


def _places_of(callsign: str, tokens: list[Token], airlines: Airlines) -> Iterator[Range]:
    """Where the callsign can be read, at either end or at an edge of a tagged one."""
    spelling = [at for at, token in enumerate(tokens) if token.word in (NUMBER, LETTER)]
    tagged = [at for at, token in enumerate(tokens) if token.label == "CALLSIGN"]
    lengths = range(_LONGEST_CALLSIGN - 1, -1, -1)
    places = [(last - n, last) for last in spelling[-1:] + tagged[-1:] for n in lengths]
    places += [(first, first + n) for first in [0, *tagged[:1]] for n in lengths]
    for first, last in dict.fromkeys(places):
        taken = [token for token in tokens[first : last + 1] if token.label != "CALLSIGN"]
        # A callsign may gain digits and names, but never a word like "left" that could be wrong.
        if first >= 0 and last in spelling and all(t.word in _OPEN_CLASSES for t in taken):
            heard = read_callsign(tokens[first : last + 1], airlines)
            no_fuller = len(parts_of(heard)[1]) <= len(parts_of(callsign)[1])
            if no_fuller and same_aircraft(heard, callsign):
                yield tokens[first].start, tokens[last].end


def _joined(text: str, spans: Spans) -> Spans:
    joined: Spans = []
    for start, end, label in spans:
        both_objects = joined and joined[-1][2] == label == "OBJECT"
        if both_objects and joined[-1][1] <= start and not text[joined[-1][1] : start].strip():
            start = joined.pop()[0]
        joined.append((start, end, label))
    return joined
