"""Checks one readback against its instruction."""

from collections.abc import Iterator
from dataclasses import replace

from .airlines import Airlines
from .boundaries import other_cuts, with_closing_callsign
from .callsigns import may_be_same, same_aircraft, with_operator_of
from .commands import Reading, read
from .comparison import Match
from .matching import Answer, answers, values_of
from .records import Check, Command, Finding, Utterance
from .tokens import LETTER, NAME, NUMBER, words
from .values import describe

ITEMS = (
    "callsign",
    "altitude",
    "transition_level",
    "vertical_rate",
    "heading",
    "turn",
    "direction",
    "speed",
    "runway",
    "clearance",
    "hold_short",
    "taxi_route",
    "stand",
    "circuit",
    "squawk",
    "frequency",
    "pressure",
    "waypoint",
    "route",
    "destination",
    "approach",
    "information",
    "number",
)
_EVERYWHERE = words("altitude heading turn runway clearance hold_short")
MANDATORY = {
    "icao": _EVERYWHERE
    | words("transition_level speed squawk frequency pressure waypoint route approach"),
    "faa": _EVERYWHERE,
}
_NEVER_MANDATORY = ("push back", "start up", "ident", "VFR")


def check_readback(
    instruction: Utterance,
    readback: Utterance,
    profile: str = "icao",
    airlines: Airlines | None = None,
) -> Check:
    return check_readings(read(instruction, airlines), read(readback, airlines), profile)


def mandatory_types(profile: str) -> frozenset[str]:
    if profile not in MANDATORY:
        raise ValueError(f"Unknown profile {profile!r}: choose from {', '.join(MANDATORY)}.")
    return MANDATORY[profile]


def mandatory_commands(instruction: Reading, profile: str) -> list[Command]:
    types = mandatory_types(profile)
    return [
        command
        for command in values_of(instruction)
        if command.type in types
        and not command.mood
        and command.value not in _NEVER_MANDATORY
        and (command.digits or command.inferred != "type")
    ]


def check_readings(
    instruction: Reading, readback: Reading, profile: str, same_callsign: bool = False
) -> Check:
    """`same_callsign` says that the conversation has shown the two callsigns to be one aircraft."""
    if not readback.callsigns:
        readback, same_callsign = _with_missed_callsign(instruction, readback), False
    check = _check(instruction, readback, profile, same_callsign)
    if check.findings:
        runways = {str(each.value)[:2] for each in instruction.commands if each.type == "runway"}
        for cut in other_cuts(readback.utterance, instruction.callsign, runways, readback.airlines):
            recut = read(cut, readback.airlines)
            other = _check(instruction, recut, profile, same_callsign=False)
            complete = other.verdict == "correct" and set(check.items) <= {"callsign", *other.items}
            if complete and _loses_nothing(instruction, readback, recut):
                return other
    return check


def _with_missed_callsign(instruction: Reading, readback: Reading) -> Reading:
    """A callsign that the tagger missed would go unchecked."""
    if readback.utterance.corrected:
        return readback
    ends = [each.heard.end for each in answers(instruction, readback, []) if each.heard]
    marked = with_closing_callsign(readback.utterance, instruction.callsign, max(ends, default=0))
    return read(marked, readback.airlines) if marked else readback


def _loses_nothing(instruction: Reading, readback: Reading, recut: Reading) -> bool:
    """What a cut takes from the callsign must answer something, or a wrong digit would vanish."""
    answered = {each.given: each.heard for each in answers(instruction, recut, []) if each.heard}
    before = answers(instruction, readback, [])
    if any(each.match is Match.DIFFERENT and each.given not in answered for each in before):
        return False
    used = list(answered.values())
    names = {token.raw for token in instruction.tokens if token.label != "CALLSIGN"}
    return all(
        any(command.start <= token.start < command.end for command in used + recut.callsigns)
        for token in recut.tokens
        if (token.word == NUMBER or (token.word in (NAME, LETTER) and token.raw not in names))
        and any(each.start < token.end and token.start < each.end for each in readback.callsigns)
    )


def _check(instruction: Reading, readback: Reading, profile: str, same_callsign: bool) -> Check:
    mandatory = set(mandatory_commands(instruction, profile))
    found = answers(instruction, readback, _callsigns_as_numbers(instruction, readback))
    checked = [each for each in found if each.heard or each.given in mandatory]
    findings = [each for answer in checked if (each := _finding(answer, readback))]
    findings += _contrary_turns(checked, instruction, readback)
    findings += _clearances_not_given(checked, instruction, readback)
    items = [answer.given.type for answer in checked] + [each.item for each in findings]
    used = {answer.heard.start for answer in checked if answer.heard}
    callsigns = [each for each in readback.callsigns if each.start not in used]
    if instruction.callsigns and callsigns:
        items.append("callsign")
        findings += [] if same_callsign else _callsign_findings(instruction, callsigns)
    if any(finding.kind != "unreadable" for finding in findings):
        verdict = "error"
    else:
        # With no value to compare, nothing shows that the readback was right.
        verdict = (
            "unsure" if findings or not (checked or _needs_no_readback(instruction)) else "correct"
        )
    return Check(verdict, findings, list(dict.fromkeys(items)))


def _needs_no_readback(instruction: Reading) -> bool:
    """The instruction was understood, so its having no mandatory item can be trusted."""
    commands = [each for each in instruction.commands if each.type != "callsign"]
    return bool(commands) and all(command.inferred != "type" for command in commands)


def _callsigns_as_numbers(instruction: Reading, readback: Reading) -> list[Command]:
    """The tagger may take a bare value for a callsign."""
    given = {command.digits.replace(".", "") for command in instruction.commands}
    return [
        replace(heard, type="number", digits=str(heard.value), inferred="type")
        for heard in readback.callsigns
        if heard.value in given and not same_aircraft(instruction.callsign, str(heard.value))
    ]


def _between(kind: str, given: Command, heard: Command | None) -> Finding:
    return Finding(
        kind,
        given.type,
        describe(given),
        describe(heard) if heard else "",
        (given.start, given.end),
        (heard.start, heard.end) if heard else None,
    )


def _finding(answer: Answer, readback: Reading) -> Finding | None:
    given, heard, match = answer
    if match is Match.SAME:
        return None
    if match is Match.DIFFERENT:
        return _between("wrong_value", given, heard)
    # A pilot who asks or declines has not read back yet, and lost words may have held the value.
    excused = readback.says("garbled", "say_again", "unable", "stand_by", "confirm")
    said = "".join(token.value for token in readback.tokens if token.word == NUMBER)
    buried = len(given.digits) > 2 and given.digits.replace(".", "") in said.replace(".", "")
    unclear = match is Match.UNCLEAR or excused or buried or not given.readable
    return _between("unreadable" if unclear else "missing", given, heard)


def _contrary_turns(
    checked: list[Answer], instruction: Reading, readback: Reading
) -> Iterator[Finding]:
    """A turn's side may be said apart from its heading, in either transmission."""
    given, heard = _turns(instruction), _turns(readback)
    reported = {answer.given for answer in checked if answer.match is not Match.SAME}
    if len(given) == len(heard) == 1 and given.keys() != heard.keys():
        (command,), (repeated,) = given.values(), heard.values()
        if command not in reported:
            yield _between("wrong_value", command, repeated)


def _turns(reading: Reading) -> dict[object, Command]:
    return {
        side: command
        for command in reading.commands
        if command.type in ("heading", "turn", "direction") and not command.mood
        if (side := command.value if command.type == "direction" else command.qualifier)
    }


def _clearances_not_given(
    checked: list[Answer], instruction: Reading, readback: Reading
) -> Iterator[Finding]:
    """Reading back "cleared for take-off" when none was given is the gravest error of all."""
    given = {each.value for each in instruction.commands if each.mood in ("", "report")}
    answered = {answer.heard for answer in checked}
    for heard in values_of(readback):
        claims = heard.type == "clearance" and heard.value in ("land", "take-off")
        if claims and not heard.mood and heard.value not in given and heard not in answered:
            span = (heard.start, heard.end)
            yield Finding("wrong_value", "clearance", "", describe(heard), None, span)


def _callsign_findings(instruction: Reading, heard: list[Command]) -> list[Finding]:
    called, airlines = instruction.callsigns, instruction.airlines
    pairs = [(str(a.value), str(b.value)) for a in called[:4] for b in heard[-4:]]
    pairs = [(with_operator_of(a, b, airlines), with_operator_of(b, a, airlines)) for a, b in pairs]
    if any(same_aircraft(*pair) for pair in pairs):
        return []
    kind = "unreadable" if any(may_be_same(*pair) for pair in pairs) else "wrong_callsign"
    return [_between(kind, called[0], heard[-1])]
