import csv
import io
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aviation_eval.errors import InputError
from aviation_eval.tables import reading
from aviation_eval.tables.dates import AmbiguousDates, date_order, read_date
from aviation_eval.tables.reading import Upload, read_table

COLUMNS = {"student": ["学号"], "comment": ["评语"]}


def cells(data, name="a.csv"):
    return [list(row.cells) for row in read_table(Upload(name, data), COLUMNS).rows]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        *(
            (name, "着陆拉平偏高，方向保持较好")
            for name in ("utf-8", "utf-8-sig", "utf-16", "gb18030")
        ),
        ("cp1252", "Café stop – didn’t hold 30° of bank"),
        ("utf-16", "Plain, with; marks"),
    ],
)
def test_files_as_people_save_them_give_the_same_rows(encoding, comment, delimiter):
    text = io.StringIO()
    rows = [["Spring term"], [], ["STUDENT ", "Comment"], ["007", comment], ["", ""]]
    csv.writer(text, delimiter=delimiter).writerows(rows)
    assert cells(text.getvalue().encode(encoding)) == [["007", comment]]


def test_a_workbook_gives_what_its_cells_show():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    sheet.append(["学号", "评语", "日期"])
    sheet.append([7, "好", datetime(2026, 3, 14)])
    sheet["A2"].number_format = "000"
    book.save(file := io.BytesIO())
    assert cells(file.getvalue(), "a.xlsx") == [["007", "好", "2026-03-14"]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b'student,comment\n1,"never closed\n2,next\n', "Line 2: A quotation mark"),
        (b"student,comment\n" + b"1,x\n" * 5, "more than 3 rows"),
    ],
)
def test_an_unreadable_file_names_the_cause(data, cause, monkeypatch):
    monkeypatch.setattr(reading, "MAX_ROWS", 3)
    with pytest.raises(InputError, match=cause):
        cells(data)


@given(
    st.lists(
        st.text(st.sampled_from('ab ,;\t"\né好'), max_size=12).map(lambda x: f"x{x}"),
        min_size=1,
        max_size=5,
    ),
    st.sampled_from(",;\t"),
)
def test_what_is_written_is_read_back(comments, delimiter):
    rows = [[str(number), comment] for number, comment in enumerate(comments)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([list(COLUMNS), *rows])
    assert cells(text.getvalue().encode()) == rows


@given(st.binary(max_size=200), st.sampled_from(["a.csv", "a.jsonl"]))
def test_any_bytes_give_rows_or_a_message(data, name):
    try:
        assert isinstance(cells(data, name), list)
    except InputError as error:
        assert str(error)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14",
        "2026/3/14",
        "20260314",
        "14.03.2026",
        "3/14/26",
        "2026年3月14日",
        "14 Mar 2026",
        "March 14, 2026",
        "2026-03-14T09:30:00",
    ],
)
def test_the_usual_date_spellings(text):
    assert read_date(text, date_order([text])) == date(2026, 3, 14)


@pytest.mark.parametrize(
    "text", ["", "yesterday", "March 2026", "2026-02-30", "46095", "14/14/2026"]
)
def test_what_is_not_a_whole_date_is_refused(text):
    with pytest.raises(InputError):
        read_date(text, "day-first")


def test_the_column_settles_the_order_or_it_is_asked():
    assert date_order(["03/04/2026", "03/14/2026"]) == "month-first"
    with pytest.raises(AmbiguousDates):
        date_order(["03/04/2026", "05/05/2026"])
    with pytest.raises(InputError, match="mix"):
        date_order(["14/03/2026", "03/14/2026"])
    with pytest.raises(InputError):
        read_date("03/14/2026", "day-first")
