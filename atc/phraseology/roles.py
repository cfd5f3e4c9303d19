"""Tells controller from pilot, where the transcript does not say."""

from .commands import Reading
from .tokens import words

_VERBS = words("climb descend maintain turn_left turn_right reduce line_up hold_short proceed taxi")
_PILOT_SAYS = {"request", "requesting", "wilco", "申 请", "请 求", "请 示"}
# The tagger is right nine times in ten, so it takes two signs or a strong one to overrule it.
_HINT_WEIGHT = 2.5


def role_of(reading: Reading, echoes_instruction: bool, previous_role: str) -> str:
    """`echoes_instruction`: it repeats values of an instruction that awaits its readback."""
    utterance = reading.utterance
    if utterance.role in ("controller", "pilot"):
        return utterance.role
    hint = {"controller": 1, "pilot": -1}.get(utterance.role_hint, 0)
    score = _HINT_WEIGHT * hint + _word_order(reading) + _wording(reading)
    score += {"pilot": 0.25, "controller": -0.25}.get(previous_role, 0)  # speakers take turns
    if echoes_instruction and not reading.says("restating", "negative"):
        score -= 2.75
    return "controller" if score > 0 else "pilot"


def _word_order(reading: Reading) -> float:
    """A controller opens with the callsign; a pilot ends with it, or opens with the unit."""
    labels = [token.label for token in reading.tokens if token.label]
    if len(set(labels)) < 2:
        return 0
    if labels[0] == "CALLSIGN":
        return 1
    return -2 if labels[0] == "AREA" or labels[-1] == "CALLSIGN" else 0


def _wording(reading: Reading) -> float:
    verbs = [token for token in reading.tokens if token.word in _VERBS and not token.chinese]
    pilot = reading.says("with_you") or any(token.raw in _PILOT_SAYS for token in reading.tokens)
    ongoing = bool(verbs) and all("ing" in verb.raw for verb in verbs)
    controller = reading.says("radar_contact", "wind", "restating")
    return 2 * controller + 0.5 * (bool(verbs) and not ongoing) - 2 * pilot - 1.5 * ongoing
