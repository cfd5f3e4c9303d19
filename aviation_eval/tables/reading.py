"""Reading CSV, XLSX and JSON Lines as people save them."""

import csv
import io
import json
import re
import unicodedata
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property
from itertools import islice
from pathlib import PurePath
from typing import Any, NamedTuple, Self

import chardet
from django.utils.translation import gettext as _

from aviation_eval.commands import read_file
from aviation_eval.errors import InputError, check_text

MAX_BYTES = 200 * 2**20
MAX_ROWS = 500_000
MAX_UNPACKED_BYTES = 10 * MAX_BYTES
HEADER_SEARCH_ROWS = 20
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"]
DELIMITERS = ",;\t|"

csv.field_size_limit(MAX_BYTES)

Columns = Mapping[str, Sequence[str]]  # each field, and the other headers that mean it


class Row(NamedTuple):
    line: int | str  # with the sheet's name, where several are read
    cells: Sequence[Any]


@dataclass(frozen=True)
class Table:
    headers: list[str]
    rows: list[Row]


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes

    def __post_init__(self) -> None:
        if len(self.data) > MAX_BYTES:
            raise InputError(_("The file is over the limit of %s MB.") % (MAX_BYTES >> 20))

    @classmethod
    def open(cls, name: str) -> Self:
        return cls(name, read_file(name, MAX_BYTES))

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(b"PK\x03\x04")

    @property
    def is_json(self) -> bool:
        return not self.is_workbook and (
            self.suffix in (".jsonl", ".ndjson", ".json") or bool(re.match(r'\s*\{\s*"', self.text))
        )

    @cached_property
    def text(self) -> str:
        # Plain ASCII lines only dilute the evidence, so the detector sees the others.
        sample = b"\n".join(line for line in self.data.split(b"\n") if not line.isascii())
        encoding = chardet.detect(sample or b"plain", include_encodings=ENCODINGS)["encoding"]
        if encoding is None:
            raise InputError(_("This is not a text file. Save it as CSV (UTF-8) or XLSX."))
        try:
            return self.data.decode(encoding)
        except UnicodeDecodeError as error:
            raise line_error(
                self.data.count(b"\n", 0, error.start) + 1,
                _("The text is not valid %s. Save the file as UTF-8.") % encoding,
            ) from error

    def lines(self) -> Iterator[tuple[int, str]]:
        return numbered_lines(self.text)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    numbered = enumerate(io.StringIO(text, newline=None), 1)
    return ((number, line.rstrip("\n")) for number, line in numbered if line.strip())


def line_error(line: int | str, problem: object) -> InputError:
    return InputError(_("Line %(line)s: %(problem)s") % {"line": line, "problem": problem})


def header_key(header: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold())


def match_columns(headers: Sequence[str], columns: Columns) -> dict[str, int]:
    """Where each known field is. A field's own name wins, unless it is listed after others."""
    keys = [header_key(header) for header in headers]
    found: dict[str, int] = {}
    for field, others in columns.items():
        for key in map(header_key, others if field in others else (field, *others)):
            if key in keys and keys.index(key) not in found.values():
                found[field] = keys.index(key)
                break
    return found


def cell_text(cell: Any) -> str:
    if isinstance(cell, list):
        return "; ".join(map(cell_text, cell))
    return "" if cell is None else str(cell)


def read_table(upload: Upload, columns: Columns, required: Collection[str] = ()) -> Table:
    """The header is the row with the most known names, so a title above it does no harm."""
    if upload.is_json:
        return _json_table(upload)
    if upload.is_workbook:
        sheets = {name: _table(rows, columns) for name, rows in _sheets(upload).items() if rows}
        return _joined(sheets, columns, required) if sheets else _table([], columns)
    samples = {mark: _sample(_csv_rows(upload.text, mark)) for mark in DELIMITERS}
    delimiter = max(DELIMITERS, key=lambda mark: _header(samples[mark], columns)[0])
    return _table(_limited(_csv_rows(upload.text, delimiter)), columns)


def _table(rows: list[Row], columns: Columns) -> Table:
    if not rows:
        raise InputError(_("The file is empty."))
    position = _header(rows, columns)[1]
    headers = [cell_text(cell).strip() for cell in rows[position].cells]
    body = [row for row in rows[position + 1 :] if row.cells != rows[position].cells]
    return Table(headers, body)


def _joined(sheets: dict[str, Table], columns: Columns, required: Collection[str]) -> Table:
    """Every sheet that holds such rows, as one table. Schools often keep a sheet a year."""
    known = {name: match_columns(sheet.headers, columns) for name, sheet in sheets.items()}
    best = sheets[max(sheets, key=lambda name: (len(known[name]), len(sheets[name].rows)))]
    chosen = [
        name
        for name, sheet in sheets.items()
        if sheet.headers == best.headers or (required and set(required) <= known[name].keys())
    ]
    if len(chosen) == 1:
        return best
    headers: dict[str, str] = {}
    found = []
    for name in chosen:
        fields = {at: field for field, at in known[name].items()}
        keys = [fields.get(at, f"#{header}") for at, header in enumerate(sheets[name].headers)]
        headers |= dict(zip(keys, sheets[name].headers, strict=True))
        for line, cells in sheets[name].rows:
            found.append((f"{line} ({name})", dict(zip(keys, cells, strict=False))))
    rows = (Row(line, [cells.get(key, "") for key in headers]) for line, cells in found)
    return Table(list(headers.values()), _limited(rows))


def _header(rows: Sequence[Row], columns: Columns) -> tuple[tuple[int, int], int]:
    """The best header row's merit (known names, then filled cells) and its position."""
    merits = [
        (len(match_columns([*map(cell_text, cells)], columns)), sum(map(bool, cells)))
        for _line, cells in rows[:HEADER_SEARCH_ROWS]
    ]
    if not merits:
        return (0, 0), 0
    known = max(merits)[0]
    # Among rows with known names the first is the header: a later one is data that looks like it.
    best = next(merit for merit in merits if merit[0] == known) if known else max(merits)
    return best, merits.index(best)


def _sample(rows: Iterator[Row]) -> list[Row]:
    sample: list[Row] = []
    with suppress(InputError):  # with the wrong delimiter, quotes make no sense
        sample.extend(islice(_filled(rows), HEADER_SEARCH_ROWS))
    return sample


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(cell_text(cell).strip() for cell in row.cells))


def _limited(rows: Iterable[Row]) -> list[Row]:
    kept = list(islice(_filled(rows), MAX_ROWS + 2))
    if len(kept) > MAX_ROWS + 1:
        raise InputError(_("The file has more than %s rows. Split it.") % f"{MAX_ROWS:,}")
    return kept


def _csv_rows(text: str, delimiter: str) -> Iterator[Row]:
    # Strict, because an unclosed quote would otherwise swallow the rows after it without a word.
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        problem = _("A quotation mark is not closed, or has text after it.")
        raise line_error(line, problem) from error


def _sheets(upload: Upload) -> dict[str, list[Row]]:
    import openpyxl

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(upload.data)).filelist)
        if unpacked > MAX_UNPACKED_BYTES:
            raise InputError(_("The workbook is too large when unpacked. Split it."))
        book = openpyxl.load_workbook(io.BytesIO(upload.data), read_only=True, data_only=True)
        sheets = {}
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some writers misstate them
            numbered = enumerate(sheet.iter_rows(), 1)
            sheets[sheet.title] = _limited(Row(n, [*map(_as_shown, x)]) for n, x in numbered)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise InputError(_("The workbook is damaged, or is not an XLSX file.")) from error
    return sheets


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, int | float) and float(value).is_integer():
        # A format such as 00000 is how a spreadsheet keeps a student number's leading zeros.
        digits = cell.number_format if re.fullmatch("0+", cell.number_format) else ""
        return str(int(value)).zfill(len(digits))
    return cell_text(value)


def _json_table(upload: Upload) -> Table:
    objects = []
    for line, text in upload.lines():
        try:
            item = json.loads(text)
            if "\\ud" in text.lower():
                check_text(json.dumps(item, ensure_ascii=False), _("The line"), MAX_BYTES)
        except InputError as error:
            raise line_error(line, error) from error
        except (ValueError, RecursionError) as error:
            raise line_error(line, _("This is not valid JSON (%s).") % error) from error
        if not isinstance(item, dict):
            raise line_error(line, _("Each line must be one JSON object, in curly brackets."))
        objects.append((line, item))
    headers = list({key: None for _line, item in objects for key in item})
    if len(objects) > MAX_ROWS:
        raise InputError(_("The file has more than %s rows. Split it.") % f"{MAX_ROWS:,}")
    return Table(headers, [Row(line, [*map(item.get, headers)]) for line, item in objects])
