"""Follows a frequency: who speaks, and which transmission reads back which instruction."""

from collections.abc import Iterable
from dataclasses import dataclass

from .airlines import Airlines
from .callsigns import may_be_same, same_aircraft
from .commands import Reading, read
from .comparison import Match
from .identities import fullest_forms
from .matching import answers, values_of
from .readback import check_readings, mandatory_commands, mandatory_types
from .records import Check, Conversation, Exchange, Utterance
from .roles import role_of

_PATIENCE = 8  # transmissions after which an instruction counts as unanswered


@dataclass
class _Instruction:
    at: int
    reading: Reading
    callsign: str
    queried: bool = False  # the pilot has asked for it again


@dataclass(frozen=True)
class _Echo:
    """How much of a waiting instruction a transmission takes up."""

    instruction: _Instruction
    same: int  # values repeated
    related: int  # values repeated, rightly or not


def follow_conversation(
    utterances: Iterable[Utterance], profile: str = "icao", airlines: Airlines | None = None
) -> Conversation:
    mandatory_types(profile)  # a wrong profile fails even on an empty transcript
    return _Frequency([read(each, airlines) for each in utterances], profile).follow()


class _Frequency:
    def __init__(self, readings: list[Reading], profile: str) -> None:
        self.readings = readings
        self.profile = profile
        self.callsigns = fullest_forms([reading.callsign for reading in readings])
        self.roles: list[str] = []
        self.waiting: list[_Instruction] = []
        self.exchanges: dict[int, Exchange] = {}
        self.addressed: set[str] = set()

    def follow(self) -> Conversation:
        for at, reading in enumerate(self.readings):
            self.waiting = [each for each in self.waiting if at - each.at <= _PATIENCE]
            echoes = [self._echo(instruction, reading) for instruction in reversed(self.waiting)]
            expected = any(
                echo.related and self._is_own(at, echo) and not echo.instruction.queried
                for echo in echoes
                if echo.same or echo.instruction.at == at - 1
            )
            self.roles.append(role_of(reading, expected, self.roles[-1] if at else ""))
            if self.roles[at] == "controller":
                self._instruct(at, echoes)
            else:
                self._answer(at, echoes)
        return Conversation(self.roles, self.callsigns, list(self.exchanges.values()))

    @staticmethod
    def _echo(instruction: _Instruction, reading: Reading) -> _Echo:
        matches = [each.match for each in answers(instruction.reading, reading, []) if each.heard]
        return _Echo(instruction, matches.count(Match.SAME), len(matches))

    def _is_own(self, at: int, echo: _Echo) -> bool:
        """Whether nothing says that this transmission concerns another aircraft."""
        a, b = self.callsigns[at], echo.instruction.callsign
        return not (a and b) or same_aircraft(a, b)

    def _instruct(self, at: int, echoes: list[_Echo]) -> None:
        reading = self.readings[at]
        self.addressed.add(self.callsigns[at])
        mandatory = mandatory_commands(reading, self.profile)
        corrects = reading.says("negative") and any(each.digits for each in values_of(reading))
        if not (mandatory or corrects):
            return
        if not self.callsigns[at] and at:
            # With no callsign the controller is still talking to the last aircraft addressed.
            before = [each for each in echoes if each.instruction.queried]
            last = next(reversed(self.exchanges.values()), None)
            if corrects and last and last.readback == at - 1:
                self.callsigns[at] = last.callsign
            else:
                self.callsigns[at] = self.callsigns[at - 1] or next(
                    (each.instruction.callsign for each in before), ""
                )
        for echo in echoes:
            earlier = echo.instruction
            repeated = echo.same >= len(mandatory_commands(earlier.reading, self.profile))
            if self._is_own(at, echo) and (repeated or (earlier.queried and echo.related)):
                self.waiting.remove(earlier)
                del self.exchanges[earlier.at]
        self.waiting.append(_Instruction(at, reading, self.callsigns[at]))
        items = list(dict.fromkeys(command.type for command in mandatory))
        self.exchanges[at] = Exchange(at, None, self.callsigns[at], Check("unsure", [], items))

    def _answer(self, at: int, echoes: list[_Echo]) -> None:
        reading, callsign = self.readings[at], self.callsigns[at]
        own = [echo for echo in echoes if self._is_own(at, echo)]
        if reading.says("say_again", "confirm", "stand_by"):
            for echo in own[:1]:
                echo.instruction.queried = True
            if not any(echo.same for echo in own) or reading.says("say_again"):
                return
        named = [echo for echo in own if callsign and echo.instruction.callsign]
        # One readback may answer two instructions given in a row.
        chosen = [echo for echo in named if echo.same] or [e for e in named if e.related][:1]
        if not chosen and not _opens_call(reading):
            chosen = named[:1] or self._by_content(at, echoes)
        for echo in chosen:
            self._close(echo.instruction, at)

    def _by_content(self, at: int, echoes: list[_Echo]) -> list[_Echo]:
        """The instruction answered under no callsign or a wrong one, if there is any."""
        callsign = self.callsigns[at]
        best = max(echoes, key=lambda echo: (echo.same, echo.related), default=None)
        if best and best.same:
            return [best]
        if not echoes or echoes[0].instruction.at != at - 1:
            return []
        latest = echoes[0]
        if self._is_own(at, latest):
            return [latest] if latest.related or self.readings[at].says("roger") else []
        stranger = callsign not in self.addressed
        clipped = may_be_same(callsign, latest.instruction.callsign)
        return [latest] if stranger and (latest.related or clipped) else []

    def _close(self, instruction: _Instruction, at: int) -> None:
        self.waiting.remove(instruction)
        same = self.callsigns[at] == instruction.callsign
        check = check_readings(instruction.reading, self.readings[at], self.profile, same)
        callsign = instruction.callsign or self.callsigns[at]
        self.callsigns[at] = self.callsigns[at] or callsign
        self.callsigns[instruction.at] = callsign
        self.exchanges[instruction.at] = Exchange(instruction.at, at, callsign, check)


def _opens_call(reading: Reading) -> bool:
    """A first call or a request starts a new exchange; it does not answer the last one."""
    labels = [token.label for token in reading.tokens if token.label]
    calls_unit = labels[:2] == ["AREA", "CALLSIGN"] or (
        labels[:1] == ["AREA"] and "CALLSIGN" in labels[:6] and labels[-1] != "CALLSIGN"
    )
    return not reading.says("unable") and (calls_unit or reading.says("request", "with_you"))
