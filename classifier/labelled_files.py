"""Reading labelled comments, for `evaluate`."""

from typing import Any

from aviation_eval.errors import InputError
from aviation_eval.tables.items import at_line, numbered_items
from aviation_eval.tables.reading import Upload, cell_text

from .imports.planning import COLUMNS
from .ml.labels import Clause, Example
from .services.framework import Codes
from .services.lessons import check_comment

TEXT_COLUMN = {"text": ("comment", *COLUMNS["comment"])}


def read_labelled(upload: Upload) -> list[Example]:
    """Each line has `labels` for the whole text, or `clauses` with offsets and labels."""
    codes, examples = Codes(), []
    columns = {**TEXT_COLUMN, "labels": COLUMNS["labels"], "clauses": ()}
    for line, item in numbered_items(upload, columns, ["text"]):
        with at_line(line):
            check_comment(text := item["text"])
            clauses = item.get("clauses")
            if clauses is None:
                clauses = [{"start": 0, "end": len(text), "labels": item.get("labels")}]
            if not isinstance(clauses, list):
                raise InputError("The clauses must be a list.")
            examples.append(Example(text, [_clause(text, given, codes) for given in clauses]))
    if not examples:
        raise InputError("The file has no labelled comments.")
    return examples


def _clause(text: str, given: Any, codes: Codes) -> Clause:
    match given:
        case {"labels": None}:
            raise InputError("There are neither labels nor clauses.")
        case {"start": int(start), "end": int(end), "labels": labels} if (
            0 <= start < end <= len(text)
        ):
            cell = cell_text(labels)
            return Clause(
                start, end, () if cell == "none" else (*map("".join, codes.labels(cell)),)
            )
    raise InputError("A clause needs labels, and a start and an end inside the text.")
