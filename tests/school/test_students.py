from datetime import timedelta

import pytest
from django.apps import apps
from django.core.management import CommandError
from django.utils import timezone

from atc.files.reading import read_pasted
from atc.services import transcripts
from aviation_eval.school.models import AuditEntry, Cohort, Cover, Student
from aviation_eval.tables.reading import Upload
from classifier.imports import uploads
from classifier.models import Behaviour, CourseItem
from classifier.services import review, signing


def test_an_instructor_sees_their_cohorts_and_their_own_students(school):
    assert list(Student.objects.visible_to(school.author)) == [school.student]
    school.other.cohort = Cohort.objects.create(name="A")
    school.other.save()
    school.other.cohort.instructors.add(school.author)
    assert list(Student.objects.visible_to(school.author)) == [school.student, school.other]


def test_cover_needs_a_reason_is_logged_and_ends_after_seven_days(school, pages):
    outsider, page = pages(school.outsider), school.student.get_absolute_url()
    assert (
        "Unknown student" in outsider.post("/students/cover/", {"number": "9", "reason": "x"}).text
    )
    outsider.post("/students/cover/", {"number": "007"})
    assert outsider.get(page).status_code == 404
    outsider.post("/students/cover/", {"number": "007", "reason": "Author is ill"})
    assert outsider.get(page).status_code == 200
    assert AuditEntry.objects.get(action="cover").reason == "Author is ill"
    assert (Cover.objects.get().until - timezone.now() + timedelta(minutes=1)).days == 7
    Cover.objects.update(until=timezone.now())
    assert outsider.get(page).status_code == 404


def test_students_through_the_api(school, api):
    new = {"number": "009", "name": "Sam", "instructors": ["colleague"]}
    assert api(school.author).post("/api/v1/students/", new).status_code == 403
    assert api(school.admin).post("/api/v1/students/", new).json()["instructors"] == ["colleague"]
    assert api(school.admin).post("/api/v1/students/", new).status_code == 400
    assert api(school.author).post("/api/v1/students/", {"number": "010"}).json()[
        "instructors"
    ] == ["author"]


def everything_stored():
    rows = (
        row
        for model in apps.get_models()
        for row in model.objects.values()
        if model.__name__ != "ModelVersion"
    )
    return repr(
        [{k: bytes(v) if isinstance(v, memoryview) else v for k, v in row.items()} for row in rows]
    )


def test_erasing_needs_the_number_and_leaves_no_trace(school, lesson, work, pages):
    transcripts.create(school.author, read_pasted("BAW21, squawk 4521"), lesson=lesson)
    work()
    review.decide(school.author, lesson, lesson.observations.first().pk)
    signing.sign(school.author, lesson)
    signing.respond(school.learner, lesson, False, "I object")
    uploads.receive(
        school.admin, Upload("a.csv", b"student,date,comment\n007,2026-01-01,Previewed")
    )
    traces = ["Jo Example", "learner", "lookout", "squawk 4521", "I object", "Previewed", "'007'"]
    page = f"/students/{school.student.pk}/erase/"

    pages(school.admin).post(page, {"number": "008"})
    assert all(trace in everything_stored() for trace in traces)
    pages(school.admin).post(page, {"number": "007"})
    Behaviour.objects.update(description="")
    assert [trace for trace in traces if trace in everything_stored()] == []
    assert AuditEntry.objects.first().action == "erase"


def test_a_school_is_set_up_from_tables(command, file):
    command("load_table", "staff", file("a.csv", "Username,Name,Cohorts\ndana,Dana Example,A;B"))
    command(
        "load_table",
        "students",
        file("b.csv", "学号,姓名,班级,状态,教员\n007,赵甲,A,毕业,Dana Example"),
    )
    command(
        "load_table",
        "framework",
        file("c.csv", "code,title,retired\nOB 4.2,Own words,\nFPM.8,New,\nCOM.10,,yes"),
    )
    command(
        "load_table",
        "courses",
        file("d.csv", "course,code,title,phases,expected grade\nNight,N1,Dusk,Taxi;复飞,4"),
    )
    student, item = Student.objects.get(), CourseItem.objects.get(code="N1")
    assert (student.cohort.name, student.status, student.instructors.get().username) == (
        "A",
        "graduated",
        "dana",
    )
    titles = dict(Behaviour.objects.filter(retired=False).values_list("code", "title_en"))
    assert (titles["FPM.2"], titles["FPM.8"], "COM.10" in titles) == ("Own words", "New", False)
    assert (item.expected_grade, [str(x) for x in item.phases.all()]) == (4, ["Taxi", "Go-around"])


def test_a_table_with_a_bad_row_loads_nothing(command, file):
    with pytest.raises(CommandError, match="Line 3: “gone” is not one of"):
        command("load_table", "students", file("a.csv", "number,status\n1,active\n2,gone"))
    assert not Student.objects.exists()


def test_the_framework_narrows_to_the_papers_and_back(school, pages):
    in_use = Behaviour.objects.filter(retired=False)
    pages(school.admin).post("/setup/framework/", {"narrow": ""})
    assert in_use.count() == 47
    pages(school.admin).post("/setup/framework/")
    assert in_use.count() == 73


def test_set_up_forms_save_and_are_audited(school, pages):
    admin = pages(school.admin)
    admin.post("/setup/framework/new/", {"code": "fpm.8", "title_en": "Tailwheel"})
    admin.post("/setup/framework/FPM.8/", {"title_en": "Tailwheel handling"})
    assert Behaviour.objects.get(code="FPM.8").competency_id == "FPM"
    entry = AuditEntry.objects.first()
    assert (entry.before["title_en"], entry.after["title_en"]) == (
        "Tailwheel",
        "Tailwheel handling",
    )
