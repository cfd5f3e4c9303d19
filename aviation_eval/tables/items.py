"""A table's rows as dictionaries of known fields."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any

from django.utils.translation import gettext as _

from aviation_eval.errors import InputError

from .reading import Columns as Columns
from .reading import Row, Table, Upload, cell_text, line_error, match_columns, read_table

TABLE_SUFFIXES = (".csv", ".tsv")
Item = dict[str, Any]


def require(table: Table, positions: Mapping[str, int], fields: Iterable[str]) -> None:
    if table.rows and (missing := [field for field in fields if field not in positions]):
        raise InputError(
            _("No column is named %(missing)s. The file has: %(headers)s.")
            % {"missing": ", ".join(missing), "headers": ", ".join(table.headers)[:300]}
        )


def item_of(table: Table, row: Row, positions: Mapping[str, int]) -> Item:
    if any(cell_text(cell).strip() for cell in row.cells[len(table.headers) :]):
        raise InputError(_("There are more cells than headers. Put text with commas in quotes."))
    return {field: row.cells[at] if at < len(row.cells) else "" for field, at in positions.items()}


def numbered_items(
    upload: Upload, columns: Columns, required: Collection[str]
) -> Iterator[tuple[int | str, Item]]:
    table = read_table(upload, columns, required)
    positions = match_columns(table.headers, columns)
    require(table, positions, required)
    for row in table.rows:
        with at_line(row.line):
            item = item_of(table, row, positions)
        yield row.line, item


@contextmanager
def at_line(line: int | str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise line_error(line, error) from error


def is_table(upload: Upload) -> bool:
    return upload.is_workbook or upload.suffix in TABLE_SUFFIXES or upload.is_json


def read_items(upload: Upload, columns: Columns, check: Callable[[Item], object]) -> list[Item]:
    """Items with all of `columns`, from a table or from a text file with one item a line."""
    numbered: Iterable[tuple[int | str, Item]]
    if is_table(upload):
        numbered = numbered_items(upload, columns, columns)
    else:
        numbered = (
            (line, dict(zip_longest(columns, text.split("\t", len(columns) - 1), fillvalue="")))
            for line, text in upload.lines()
        )
    items = []
    for line, item in numbered:
        with at_line(line):
            check(item)
        items.append(item)
    return items
