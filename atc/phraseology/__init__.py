"""Typed commands and readback checking, from tagged transmissions. See docs/phraseology.md."""

from .airlines import Airlines
from .callsigns import normal_callsign, same_aircraft
from .commands import callsign_of, commands_of
from .conversation import follow_conversation
from .readback import ITEMS, check_readback
from .records import Check, Command, Conversation, Exchange, Finding, Utterance

__all__ = [
    "ITEMS",
    "Airlines",
    "Check",
    "Command",
    "Conversation",
    "Exchange",
    "Finding",
    "Utterance",
    "callsign_of",
    "check_readback",
    "commands_of",
    "follow_conversation",
    "normal_callsign",
    "same_aircraft",
]
