"""From a tagged transmission to its commands, in order."""

from dataclasses import dataclass, replace
from itertools import pairwise

from . import numeric, phrases, places
from .airlines import Airlines
from .asides import set_aside
from .callsigns import read_callsign
from .corrections import corrected
from .mending import callsign_places, with_mended_callsigns
from .numbers import with_numbers
from .records import Command, Utterance
from .scanner import Scanner
from .tokens import Token, tokens_of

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


@dataclass(frozen=True)
class Reading:
    utterance: Utterance
    tokens: list[Token]
    commands: list[Command]
    airlines: Airlines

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
    tokens = with_mended_callsigns(tokens_of(utterance), airlines)
    commands = _callsigns(utterance.text, tokens, airlines)
    scanner = Scanner(utterance.text, with_numbers(tokens))
    scanner.taken = {at for at, token in enumerate(scanner.tokens) if token.label == "CALLSIGN"}
    set_aside(scanner)
    for reader in _READERS:
        found = (reader(scanner, at) for at in range(len(scanner.tokens)) if scanner[at].word)
        commands += filter(None, found)
    if utterance.corrected:
        commands = [command for command in commands if _is_marked(command, utterance)]
    commands.sort(key=lambda command: command.start)
    commands = _with_runway_moods(corrected(commands, scanner.tokens))
    return Reading(utterance, scanner.tokens, commands, airlines)


def _is_marked(command: Command, utterance: Utterance) -> bool:
    labels = ("CALLSIGN",) if command.type == "callsign" else ("ACTION", "OBJECT")
    return any(
        label in labels and start < command.end and command.start < end
        for start, end, label in utterance.spans
    )


def _callsigns(text: str, tokens: list[Token], airlines: Airlines) -> list[Command]:
    commands = []
    for group in callsign_places(tokens):
        said = [tokens[at] for at in group]
        value = read_callsign(said, airlines)
        start, end = said[0].start, said[-1].end
        command = Command("callsign", value or None, readable=bool(value))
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
        for before, command in pairwise(commands)
    ]
