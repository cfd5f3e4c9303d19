import io
from datetime import date

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from aviation_eval.school.models import Student
from classifier.models import Import, Lesson
from classifier.selectors.grades import grades_of
from classifier.services import lessons, signing

HEADER = "student,date,comment"


@pytest.fixture
def run(school, command, file):
    return lambda text, *options: command("import_comments", file("a.csv", text), *options)


def test_optional_columns_come_in_and_labels_are_confirmed(run, work):
    run(
        f"{HEADER},instructor,course item,kind,labels,grades,SAW\n"
        "007,2026-03-14,Good lookout. Height wandered.,Pat Former,ppl-03,"
        "Check,OB 4.2-; com.9,FPM=2; COM: n/o,4",
        "--label",
    )
    lesson = Lesson.objects.get()
    assert (lesson.item.code, lesson.kind, grades_of(lesson)) == (
        "PPL-03",
        "check",
        {"FPM": 2, "COM": "not observed", "SAW": 4},
    )
    assert (lesson.instructor.name, lesson.instructor.is_active) == ("Pat Former", False)
    assert {str(x): x.status for x in lesson.observations.all()} == {
        "FPM.2-": "confirmed",
        "COM.9": "confirmed",
        "SAW.3+": "suggested",
    }


def test_bad_rows_are_all_listed_and_nothing_is_imported(run):
    rows = [
        "007,2026-03-14,fine",
        "007,2026-03-14, ",
        "007,soon,x",
        "007,2026-03-14,a\0b",
        "7,2026-03-14,x",
        "007,2026-03-14,a,b",
        "999,2026-03-14,x",
    ]
    with pytest.raises(CommandError) as refusal:
        run("\n".join([HEADER, *rows]))
    causes = [
        "Line 3: The comment is empty",
        "Line 4: “soon” is not a date",
        "Line 5: The comment contains a NUL",
        "Line 6: Unknown student 7. Is it 007",
        "Line 7: There are more cells",
        "Unknown students (1): 999",
    ]
    assert [cause for cause in causes if cause not in str(refusal.value)] == []
    assert not Lesson.objects.exists()


def test_options_take_the_place_of_questions(run):
    text = "who,date,comment,name\n042,03/04/2026,Fine,Sam Example"
    with pytest.raises(CommandError, match="No column is named student"):
        run(text)
    with pytest.raises(CommandError, match="--dates day-first"):
        run(text, "--column", "student=who")
    run(text, "--column", "student=who", "--dates", "month-first", "--create-students")
    lesson = Lesson.objects.get()
    assert (lesson.date, lesson.student.number, lesson.student.name) == (
        date(2026, 3, 4),
        "042",
        "Sam Example",
    )


def test_the_same_rows_again_add_nothing_and_repeats_in_one_file_stay(run):
    assert run(f"{HEADER}\n007,2026-03-14,Fine\n007,2026-03-14,Fine").startswith("2 added")
    again = "评语;学号;日期\nFine;007;14.03.2026\nFine;007;14.03.2026\nNew;007;14.03.2026"
    assert run(again).startswith("1 added, 0 amended, 2 unchanged")


@pytest.mark.parametrize("is_signed", [False, True])
def test_a_changed_row_with_a_known_external_id_is_an_amendment(school, run, is_signed):
    run(f"{HEADER},external_id\n007,2026-03-14,First,A1")
    if is_signed:
        signing.sign(school.admin, Lesson.objects.get())
    assert "1 amended" in run(f"{HEADER},external_id\n007,2026-03-15,Second,A1")
    lesson = Lesson.objects.get()
    assert [version.content["text"] for version in lesson.versions.all()] == ["First", "Second"]
    assert lesson.is_open != is_signed
    with pytest.raises(CommandError, match="another student"):
        run(f"{HEADER},external_id\n008,2026-03-15,Third,A1")


def test_in_the_browser_a_preview_comes_before_the_background_job(school, pages, work):
    client = pages(school.admin)
    data = "学号,日期,What happened\n042,03/04/2026,Good lookout.".encode("utf-16")
    url = client.post("/setup/import/", {"file": SimpleUploadedFile("a.csv", data)}).url
    assert "What happened" in client.get(url).text
    form = {"student": 0, "date": 1, "comment": 2, "start": ""}
    assert "day-first or month-first" in client.post(url, form).text
    assert "Unknown students" in client.post(url, form | {"date_order": "day-first"}).text
    client.post(url, form | {"date_order": "day-first", "create_students": "on"})
    assert "<progress" in client.get(url).text
    assert not Student.objects.filter(number="042").exists()
    work()
    assert "Labelled: 1 / 1" in client.get(url).text
    assert bytes(Import.objects.get().data) == b""


def test_a_changed_row_leaves_corrections_to_its_other_cells(school, run):
    run(f"{HEADER},external_id,FPM\n007,2026-03-14,Old words,A1,2")
    lessons.save_text(school.admin, Lesson.objects.get(), "Corrected")
    run(f"{HEADER},external_id,FPM\n007,2026-03-14,Old words,A1,3")
    lesson = Lesson.objects.get()
    assert (lesson.comment.text, grades_of(lesson)) == ("Corrected", {"FPM": 3})


def test_adding_an_external_id_column_adds_no_lessons(run):
    run(f"{HEADER}\n007,2026-03-14,Fine")
    assert "1 unchanged" in run(f"{HEADER},external_id\n007,2026-03-14,Fine,A1")
    assert Lesson.objects.get().external_id == "A1"


def test_a_number_column_wins_over_a_column_of_names(run):
    run("Student,Student number,Date,Comment\nSam Example,042,2026-03-14,Fine", "--create-students")
    assert (Lesson.objects.get().student.number, Lesson.objects.get().student.name) == (
        "042",
        "Sam Example",
    )


def test_every_sheet_with_comments_is_imported(run):
    book = openpyxl.Workbook()
    book.active.append(["student", "name"])
    book.active.append(["007", "not a comment"])
    for rows in (
        [["student", "date", "comment", "kind"], ["007", "2025-03-14", "First", "solo"]],
        [["评语", "学号", "日期"], ["Second", "007", "2026-03-14"]],
    ):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    run(data.getvalue())
    assert list(Lesson.objects.values_list("comment__text", "kind")) == [
        ("Second", ""),
        ("First", "solo"),
    ]


def test_a_date_of_three_short_parts_is_asked_about(run):
    with pytest.raises(CommandError, match="the day or the year"):
        run(f"{HEADER}\n007,26-03-04,Fine")
    run(f"{HEADER}\n007,26-03-04,Fine", "--dates", "year-first")
    assert Lesson.objects.get().date == date(2026, 3, 4)


def test_a_student_never_sees_what_was_recorded_before_the_signature(school, run, pages):
    for text in ("Private draft", "Final"):
        run(f"{HEADER},external_id\n007,2026-03-14,{text},A1")
    signing.sign(school.author, lesson := Lesson.objects.get())
    for url in (lesson.get_absolute_url(), "/api/v1/lessons/"):
        assert "Private draft" not in pages(school.learner).get(url).text
    assert (lesson.is_writable_by(school.author), lesson.is_writable_by(school.colleague)) == (
        True,
        False,
    )


def test_a_column_of_other_remarks_does_not_displace_the_comments(run):
    run("学号,日期,Remarks,评语\n007,2026-03-14,checked,好")
    assert Lesson.objects.get().comment.text == "好"
