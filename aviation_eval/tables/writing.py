"""Writing CSV and XLSX that open right in a spreadsheet, with users' text kept as text."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from django.http import FileResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

FORMATS = ("csv", "xlsx")
XLSX_ROWS = 1_048_575
# A lone + or - is one of our signs, and no spreadsheet takes it for a formula.
_FORMULA = re.compile(r"[\t\r]|\s*(?:[=@＝＠]|[-+－＋].)", re.DOTALL)


class Report(NamedTuple):
    headers: Sequence[str]
    rows: Iterable[Sequence[Any]]


def csv_chunks(report: Report) -> Iterator[str]:
    rows = chain([report.headers], report.rows)
    while batch := list(islice(rows, 2000)):
        buffer = io.StringIO()
        csv.writer(buffer).writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
            for row in batch
        )
        yield buffer.getvalue()


def write_xlsx(report: Report, file: IO[bytes]) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "default_date_format": "yyyy-mm-dd", "use_zip64": True}
    with xlsxwriter.Workbook(file, options) as book:
        rows = iter(report.rows)
        first = next(rows, None)
        while not book.worksheets() or first is not None:
            sheet = book.add_worksheet()
            # Left to itself the library turns some strings into formulas and links.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(report.headers) - 1, 14)
            sheet.write_row(0, 0, report.headers, book.add_format({"bold": True}))
            if first is not None:
                for number, row in enumerate(chain([first], islice(rows, XLSX_ROWS - 1)), 1):
                    sheet.write_row(number, 0, row)
            first = next(rows, None)


def download(report: Report, name: str, file_format: str) -> HttpResponseBase:
    if file_format == "xlsx":
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        write_xlsx(report, file)
        file.seek(0)
        return FileResponse(file, as_attachment=True, filename=f"{name}.xlsx")
    # Excel reads CSV as UTF-8 only after a byte order mark.
    return attachment(chain(["\ufeff"], csv_chunks(report)), f"{name}.csv", "text/csv")


def attachment(chunks: Iterable[str], name: str, media_type: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        chunks,
        content_type=f"{media_type}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name) or ""},
    )
