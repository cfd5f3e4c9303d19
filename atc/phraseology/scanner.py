"""A transmission's tokens, with a record of those that a command has already taken."""

from collections.abc import Collection
from typing import Any

from .records import Command, Value
from .tokens import LETTER, Token, words

FILLERS = words("filler to at for")
_EDGE = Token("", "", 0, 0)
_SIDES = {"left": "L", "right": "R", "centre": "C"}
_TAKES_A_SIDE = words("downwind base crosswind circuit traffic heading turn")
_MOODS = {word: word for word in words("expect request report confirm passing not")}
_MOODS |= {"after": "condition", "vacate": "report", "unable": "not", "radar_contact": "report"}
# What may stand between a mood word and its value: "request further climb to FL350".
_WITHIN_MOOD = FILLERS | words(
    """climb descend maintain turn_left turn_right left right altitude level speed proceed reduce
    increase cleared at_most at_least"""
)


class Scanner:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text = text
        self.tokens = tokens
        self.taken: set[int] = set()
        self.described: set[int] = set()  # places that tell what other traffic is doing

    def __getitem__(self, at: int) -> Token:
        """The token there, or a blank one if it is taken or there is none."""
        free = 0 <= at < len(self.tokens) and at not in self.taken
        return self.tokens[at] if free else _EDGE

    def joined(self, at: int) -> Token:
        """The token there, unless punctuation parts it from the one before."""
        return _EDGE if self[at].pause else self[at]

    def seek(self, at: int, step: int, over: Collection[str] = FILLERS) -> int:
        """The next place in that direction that holds something other than the words `over`."""
        for place in range(at + step, at + 7 * step, step):
            if self[place].word not in over:
                break
        return place

    def side_at(self, at: int) -> str:
        """L, R or C, if this token is the side of the runway number before it."""
        token, number = self.joined(at), self[at - 1]
        if token.word == LETTER and token.raw in ("l", "r", "c"):
            return token.value
        if token.word in ("turn_left", "turn_right") and token.span == number.span >= 0:
            # "Two seven left turn right": the longest phrase took the side for a turn.
            return _SIDES[token.word.removeprefix("turn_")] if token.raw.endswith("turn") else ""
        leads_on = self.joined(at + 1).word in _TAKES_A_SIDE or self.joined(at + 1).raw == "hand"
        elsewhere = token.span != number.span and (
            token.label == "ACTION" or self[at + 1].span == token.span >= 0
        )
        together = token.span == number.span >= 0 and self[at + 1].span != token.span
        return _SIDES.get(token.word, "") if together or not (leads_on or elsewhere) else ""

    def take(self, type_: str, value: Value, first: int, last: int, **fields: Any) -> Command:
        start, end = self.tokens[first].start, self.tokens[last].end
        fields["mood"] = self._mood(first, type_) or fields.get("mood", "")
        self.taken.update(range(first, last + 1))
        text = self.text[start:end]
        return Command(
            type_, value, readable=value is not None, start=start, end=end, text=text, **fields
        )

    def _mood(self, first: int, type_: str) -> str:
        if first in self.described:
            return "report"
        at = self.seek(first, -1, _WITHIN_MOOD)
        between = [self[place] for place in range(at + 1, first + 1)]
        if any(token.pause for token in between):
            return ""
        mood = _MOODS.get(self[at].word, "")
        if self[at].word == "cross" and type_ == "altitude":
            return "passing"
        if mood == "passing" and type_ not in ("altitude", "number"):
            return ""
        if mood == "condition" and type_ == "frequency":
            return ""  # "ten minutes after, departure frequency 125.3"
        if self[at].word == "radar_contact" and self[at + 1].word != "at":
            return ""
        if self[at].raw == "for the" or (self[at].chinese and mood == "condition"):
            return ""  # these look back, to the words before them
        # "When ready descend" and "after departure climb" put off an instruction; it still binds.
        commands = any(token.word not in FILLERS for token in between[:-1]) or (
            self[first].label == "ACTION"
        )
        ends_clause = self[at].raw in ("ready", "reaching", "passing", "leaving", "available")
        if commands and (
            mood == "condition" or ends_clause or self[at].word in ("vacate", "radar_contact")
        ):
            return ""
        return mood
