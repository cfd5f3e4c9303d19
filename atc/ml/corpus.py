"""Reading the starter corpus. Its README describes the format."""

from pathlib import Path

from aviation_eval.ml.markup import parse_markup

from .spans import STARTER, TYPES, Tagged, trimmed

CORPUS = STARTER / "corpus"
_LABELS = dict(zip("CUAO", TYPES, strict=True))


def parse_tagged(marked: str, role: str = "") -> Tagged:
    text, spans = parse_markup(marked)
    return Tagged(text, trimmed(text, (s._replace(label=_LABELS[s.label]) for s in spans)), role)


def read_transmissions(folder: Path) -> list[Tagged]:
    lines = (
        line.split("\t")
        for path in sorted(folder.glob("*.tsv"))
        for line in path.read_text(encoding="utf-8").splitlines()
    )
    return [parse_tagged(marked, role) for role, marked in lines]
