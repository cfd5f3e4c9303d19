"""From a tagged transmission to its commands, in order."""

from dataclasses import dataclass, replace
from itertools import groupby

from . import numeric, phrases, places
from .airlines import Airlines
from .asides import set_aside
from .callsigns import parts_of, read_callsign
from .corrections import corrected
from .numbers import with_numbers
from .records import Command, Utterance
from .scanner import Scanner
from .tokens import LETTER, NAME, NUMBER, Token, tokens_of

# Each reader goes over the whole transmission and takes its tokens, so the order matters:
# names hold digits ("bravo two"), and numbers lean on words that the later readers take.
_READERS = (
    places.read_label,
    places.read_hold_short,
    places.read_procedure,
    places.read_waypoint,
    places.read_taxi_route,
    numeric.read_number,
    numeric.read_missing_value,
    phrases.read_clearance,
    phrases.read_approach,
    phrases.read_word_value,
    phrases.read_direction,
    phrases.read_contact,
    places.read_bare_waypoint,
)
_LONGEST_CALLSIGN = 24  # tokens


@dataclass(frozen=True)
class Reading:
    utterance: Utterance
    tokens: list[Token]
    commands: list[Command]

    @property
    def callsigns(self) -> list[Command]:
        return [each for each in self.commands if each.type == "callsign" and each.readable]

    @property
    def callsign(self) -> str:
        return str(self.callsigns[0].value) if self.callsigns else ""

    def says(self, *words: str) -> bool:
        return any(token.word in words for token in self.tokens if token.label != "CALLSIGN")


def commands_of(utterance: Utterance, airlines: Airlines | None = None) -> list[Command]:
    return read(utterance, airlines).commands


def callsign_of(utterance: Utterance, airlines: Airlines | None = None) -> str:
    return read(utterance, airlines).callsign


def read(utterance: Utterance, airlines: Airlines | None = None) -> Reading:
    airlines = airlines or Airlines.built_in()
    tokens = _with_whole_callsigns(tokens_of(utterance), airlines)
    commands = _callsigns(utterance.text, tokens, airlines)
    scanner = Scanner(utterance.text, with_numbers(tokens))
    scanner.taken = {at for at, token in enumerate(scanner.tokens) if token.label == "CALLSIGN"}
    set_aside(scanner)
    for reader in _READERS:
        found = (reader(scanner, at) for at in range(len(scanner.tokens)) if scanner[at].word)
        commands += filter(None, found)
    commands.sort(key=lambda command: command.start)
    commands = _with_runway_moods(corrected(commands, scanner.tokens))
    return Reading(utterance, scanner.tokens, commands)


def _with_whole_callsigns(tokens: list[Token], airlines: Airlines) -> list[Token]:
    """Mends a callsign that the tagger cut short, split in two, or missed."""
    mended: list[Token] = []
    numbered = False  # the callsign in hand has more than an operator
    for at, token in enumerate(tokens):
        before = mended[-1] if mended else None
        spelling = token.word in (NUMBER, LETTER) and not token.pause
        if before and before.label == "CALLSIGN" and token.span != before.span and spelling:
            split = token.label == "CALLSIGN" and not airlines.designator(token.raw)
            if split or not (token.label and numbered):
                token = replace(token, label="CALLSIGN", span=before.span)
        elif not token.label and token.word == NAME and airlines.designator(token.raw):
            if any(each.word == NUMBER and not each.pause for each in tokens[at + 1 : at + 2]):
                token = replace(token, label="CALLSIGN", span=-2 - at)
        continues = before is not None and before.span == token.span
        # Only a token that the tagger itself gave to the callsign completes it.
        own = tokens[at].label in ("CALLSIGN", "") or tokens[at + 1 : at + 2] == []
        ends_span = not own and tokens[at + 1].span != tokens[at].span
        numbered = (numbered and continues) or (spelling and (own or ends_span))
        mended.append(token)
    return mended


def _callsigns(text: str, tokens: list[Token], airlines: Airlines) -> list[Command]:
    commands = []
    for (label, _), group in groupby(tokens, lambda token: (token.label, token.span)):
        if label == "CALLSIGN":
            said = list(group)
            value = read_callsign(said, airlines) if len(said) <= _LONGEST_CALLSIGN else ""
            readable = bool(parts_of(value)[1])
            start, end = said[0].start, said[-1].end
            command = Command("callsign", value if readable else None, readable=readable)
            commands.append(replace(command, start=start, end=end, text=text[start:end]))
    return commands


def _with_runway_moods(commands: list[Command]) -> list[Command]:
    """In "expect ILS runway 24" the runway is as provisional as the approach."""
    if any(command.type == "clearance" and not command.mood for command in commands):
        return commands
    return commands[:1] + [
        replace(command, mood=command.mood or before.mood)
        if command.type == "runway" and before.type in ("approach", "circuit")
        else command
        for before, command in zip(commands, commands[1:], strict=False)
    ]
