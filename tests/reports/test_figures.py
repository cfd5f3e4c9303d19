import csv
import io
import re
from datetime import date, timedelta

import openpyxl
import pytest
from django.utils import timezone

from aviation_eval.school import students
from aviation_eval.tables import writing
from classifier.models import CourseItem, Grade, Observation, Phase
from classifier.reports import rates
from classifier.reports.attention import concerns
from classifier.reports.concordance import concordance, gap
from classifier.reports.scope import Scope
from classifier.services import lessons


@pytest.fixture
def fly(school):
    def add(
        labels="",
        grades=None,
        status="confirmed",
        by=None,
        student=None,
        evidence="words",
        **details,
    ):
        lesson = lessons.write_comment(
            by or school.author, student or school.student, "x", **details
        ).lesson
        for label in labels.split():
            Observation.objects.create(
                lesson=lesson,
                behaviour_id=label[:-1],
                sign=label[-1],
                status=status,
                evidence=evidence,
            )
        for code, value in (grades or {}).items():
            Grade.objects.create(lesson=lesson, competency_id=code, value=value)
        return lesson

    return add


@pytest.fixture
def history(fly):
    """FPM is assessed in five lessons, and FPM.2 is a fault in two of them."""
    fly("FPM.2- FPM.2- FPM.2- COM.9-", {"FPM": 2}, date=date(2026, 1, 5))
    fly("FPM.2- FPM.1+ COM.9-", date=date(2026, 1, 6))
    fly("FPM.1+", date=date(2026, 1, 6))
    fly("FPM.1-", date=date(2026, 2, 1))
    fly(grades={"FPM": 4}, date=date(2026, 2, 2))
    fly(grades={"FPM": None}, date=date(2026, 2, 3))
    fly("FPM.2-", status="suggested", date=date(2026, 2, 4))
    fly("FPM.2-", status="rejected", date=date(2026, 2, 5))


def rows_of(response):
    return list(csv.DictReader(io.StringIO(b"".join(response).decode("utf-8-sig"))))


def test_a_rate_counts_lessons_and_not_words(school, history):
    scope = Scope(school.admin)
    found = rates.competency_rates(scope)
    assert found["FPM",] == rates.Rate(assessed=5, strengths=2, faults=3)
    assert rates.behaviour_rates(scope, found)["FPM.2"].fault_rate == 0.4
    assert found["COM",].fault_rate is None
    assert rates.competency_rates(Scope(school.admin, suggested=True))["FPM",] == rates.Rate(
        6, 2, 4
    )
    assert rates.monthly_rates(scope)[date(2026, 1, 1), "FPM"] == rates.Rate(3, 2, 2)
    assert rates.fault_pairs(scope) == [("COM.9", "FPM.2", 2)]


@pytest.mark.parametrize("query", ["", "suggested=on", "since=2026-01-06", "until=2026-01-31"])
def test_the_page_its_exports_and_the_api_agree(school, history, pages, query):
    client = pages(school.admin)
    page = client.get(f"/dashboard/?{query}").text
    shown = re.findall(r'=([A-Z.\d]+)&amp;sign=-">(\d+)/(\d+)<', page)
    exported = rows_of(client.get(f"/exports/behaviours.csv?{query}"))
    figures = [(x["code"], x["lessons_with_fault"], x["lessons_assessed"]) for x in exported]
    assert sorted(shown) == sorted(figures) != []
    results = client.get(f"/api/v1/reports/behaviours/?{query}").json()["results"]
    assert [
        (x["code"], str(x["lessons_with_fault"]), str(x["lessons_assessed"])) for x in results
    ] == figures
    by_student = rows_of(client.get(f"/exports/competencies.csv?{query}"))
    assert {
        (x["competency"], x["lessons_with_fault"], x["lessons_assessed"]) for x in by_student
    } <= {*figures}


def test_a_figure_leads_to_its_sentences(school, history, pages):
    page = pages(school.admin).get("/dashboard/evidence/?behaviour=FPM.2&sign=-&since=2026-01-06")
    assert len(page.context["page"]) == 1


def test_filters_by_instructor_item_and_phase(school, fly):
    item, phase = CourseItem.objects.first(), Phase.objects.first()
    fly("FPM.1-", item=item).observations.update(phase=phase)
    fly("FPM.2-", by=school.colleague)
    for filters, code in (
        ({"item": item}, "FPM.1"),
        ({"phase": phase}, "FPM.1"),
        ({"instructor": school.colleague}, "FPM.2"),
    ):
        assert Scope(school.admin, **filters).observations().get().behaviour_id == code


def test_the_competency_report_keeps_suggested_and_confirmed_apart(history, command):
    rows = {
        row["competency"]: row
        for row in csv.DictReader(io.StringIO(command("export_report", "competencies")))
    }
    assert [
        rows["FPM"][name] for name in ("confirmed_faults", "suggested_faults", "mean_grade")
    ] == ["5", "1", "3.0"]
    assert command("export_report", "observations").count(",suggested,") == 1
    assert "not observed" in command("export_report", "grades")


@pytest.mark.parametrize(
    "text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =1", "{=1}", "http://example.com"]
)
def test_users_text_stays_text_in_a_spreadsheet(school, fly, pages, text):
    fly("FPM.2-", {"FPM": 3}, evidence=text)
    client = pages(school.admin)
    (row,) = rows_of(client.get("/exports/observations.csv"))
    assert (row["evidence"], row["sign"]) == (text if text[0] in "{h" else f"'{text}", "-")

    def cells(name):
        sheet = openpyxl.load_workbook(
            io.BytesIO(b"".join(client.get(f"/exports/{name}.xlsx")))
        ).active
        return {
            header.value: (cell.value, cell.data_type)
            for header, cell in zip(*sheet.rows, strict=True)
        }

    assert (cells("observations")["evidence"], cells("grades")["grade"]) == ((text, "s"), (3, "n"))
    assert cells("grades")["student"] == ("007", "s")


def test_a_report_too_long_for_one_sheet_goes_on_to_the_next(monkeypatch):
    monkeypatch.setattr(writing, "XLSX_ROWS", 2)
    writing.write_xlsx(writing.Report(["n"], [[1], [2], [3]]), file := io.BytesIO())
    assert [[*sheet.values] for sheet in openpyxl.load_workbook(file)] == [
        [("n",), (1,), (2,)],
        [("n",), (3,)],
    ]


def test_attention_gives_the_reason_and_forgets_old_lessons(school, fly):
    item, today = CourseItem.objects.get(code="PPL-12"), timezone.localdate()
    for days in range(8):
        recent = days < 3
        fly(
            "FPM.2-" if recent else "COM.9-",
            {"FPM": 2 if recent else 3},
            item=item,
            date=today - timedelta(days),
        )
    fly(student=school.other, date=today - timedelta(30))
    lessons.start_lesson(school.outsider, school.other)
    struggling, idle = concerns(Scope(school.admin))
    assert (struggling.below_expected, struggling.recurring, struggling.is_idle) == (
        {"FPM": 3},
        {"FPM.2": 3},
        False,
    )
    assert (idle.student, idle.is_idle) == (school.other, True)


def test_concordance_finds_the_lenient_instructor(school, fly):
    item = CourseItem.objects.get(code="PPL-12")
    for number, grade in enumerate([2, 3, 3, 2, 3]):
        student = students.create_student(None, f"s{number}")
        fly("FPM.1+", {"FPM": grade + 2}, student=student, item=item)
        fly("FPM.1-", {"FPM": grade}, student=student, item=item, by=school.colleague, kind="check")
    (author,) = concordance(Scope(school.admin, instructor=school.author))
    assert (author.grades.mean, author.checks.mean, author.fault_share.mean) == (2, 2, -1)
    assert author.grades.is_clear
    assert not author.clear_mix


def test_the_interval_is_students_t():
    assert gap([1, 2, 3, 4, 5])[1:] == pytest.approx((3, 1.037, 4.963), abs=0.02)
    assert gap([1, 2]).mean is None
