"""Reading the starter corpus. Its README describes the formats."""

from pathlib import Path

from aviation_eval.ml.markup import parse_markup
from aviation_eval.ml.text import trim

from .labels import STARTER, Clause, Example

CORPUS = STARTER / "corpus"


def read_examples(folder: Path) -> list[Example]:
    readers = {".tsv": parse_clause, ".txt": parse_comment}
    return [
        readers[path.suffix](line)
        for path in sorted(folder.iterdir())
        for line in path.read_text(encoding="utf-8").splitlines()
    ]


def read_names() -> list[str]:
    return (CORPUS / "names.txt").read_text(encoding="utf-8").split()


def parse_clause(line: str) -> Example:
    labels, text = line.split("\t")
    start, end = trim(text, 0, len(text))
    return Example(text, [Clause(start, end, () if labels == "none" else tuple(labels.split()))])


def parse_comment(line: str) -> Example:
    text, spans = parse_markup(line.replace("\\n", "\n"))
    return Example(
        text, [Clause(*trim(text, start, end), tuple(label.split())) for start, end, label in spans]
    )
