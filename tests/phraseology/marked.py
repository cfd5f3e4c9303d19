"""Utterances from the markup of docs/tagging.md, and the pairs of pairs.txt."""

import re
from collections.abc import Iterator
from pathlib import Path

from atc.phraseology import Utterance

LABELS = {"C": "CALLSIGN", "U": "AREA", "A": "ACTION", "O": "OBJECT"}
CHOICE = re.compile(r"\[([^>\]]*)>([^\]]*)\]")


def said(marked: str, role: str = "", role_hint: str = "") -> Utterance:
    text, spans = "", []
    for label, keyword, plain in re.findall(r"\{([CUAO])\|([^}]*)\}|([^{]+)", marked):
        if label:
            spans.append((len(text), len(text) + len(keyword), LABELS[label]))
        text += keyword or plain
    return Utterance(text, spans, role, role_hint)


def pairs() -> Iterator[tuple[str, str, str]]:
    """Each instruction and readback, with the verdict it deserves."""
    for line in Path(__file__).with_name("pairs.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        instruction, readback = line.split(" >> ")
        yield instruction, CHOICE.sub(r"\1", readback), "correct"
        for choice in CHOICE.finditer(readback):
            wrong = readback[: choice.start()] + choice[2] + readback[choice.end() :]
            yield instruction, CHOICE.sub(r"\1", wrong), "error"
