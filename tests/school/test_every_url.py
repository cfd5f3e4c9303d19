"""Walks every address in the URL configuration as each role."""

import re

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from atc.files.reading import read_pasted
from atc.models import Finding
from atc.services import transcripts
from aviation_eval.school.models import Cohort
from aviation_eval.tables.reading import Upload
from classifier.imports import uploads
from classifier.models import Course, CourseItem, KeyPoint, Phase, Response
from classifier.reports.tables import REPORTS
from classifier.services import grading, review, signing

PUBLIC = re.compile(
    r"/(sign-in|sign-out|password|first-admin|healthz|language|api/v1/(schema|docs))\b"
)
ADMIN = re.compile(r"/setup/|/disagreements/|/students/\d+/(edit|erase)/|.*/instructors\b")
STUDENTS_OWN = re.compile(
    r"/$|/account/|/lessons/\d+/(respond/)?$|/students/\d+/file/"
    r"|/api/v1/($|behaviours|students|comments|lessons|observations|transcripts/$)"
)
SECRETS = ["Jo Example", "Good lookout", "Height wandered", "BAW21", "baw21", "I object"]


def routes(patterns, prefix="/"):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).strip("^$")
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route


@pytest.fixture
def urls(school, lesson, work):
    """Each address, and whether it names a record of the student."""
    text = "BAW21, turn left heading 270\nleft heading 250, BAW21"
    transcript = transcripts.create(
        school.author, read_pasted(text), lesson=lesson, callsign="BAW21"
    )
    work()
    observation = lesson.observations.get(behaviour="SAW.3")
    review.decide(school.author, lesson, observation.pk)
    grading.set_grades(school.author, lesson, {"SAW": 4})
    signing.sign(school.author, lesson)
    signing.respond(school.learner, lesson, False, "I object")
    private = {
        "students": school.student,
        "lessons": lesson,
        "comments": lesson.comment,
        "observations": observation,
        "transcripts": transcript,
        "findings": Finding.objects.get(),
        "disagreements": Response.objects.get(),
    }
    rows = private | {
        "users": school.colleague,
        "cohorts": Cohort.objects.create(name="A"),
        "import": uploads.receive(
            school.admin, Upload("a.csv", b"student,date,comment\n007,2026-01-01,x")
        ),
        "phases": Phase.objects.first(),
        "key-points": KeyPoint.objects.first(),
        "courses": Course.objects.first(),
        "course-items": CourseItem.objects.first(),
    }
    values = {name: [row.pk] for name, row in rows.items()} | {
        "lines": [0],
        "framework": ["FPM.2"],
        "behaviours": ["FPM.2"],
        "first-admin": ["key"],
        "password": ["MQ/token"],
        "reports": REPORTS,
        "exports": [f"{name}.csv" for name in REPORTS],
        "export": ["keywords.csv", "findings.csv", "doccano.jsonl", "columns.bio"],
    }

    def filled(route):
        if not (match := re.search(r"([\w-]+)/(?:\(\?P<.*?\)|<[^>]+>(?:[./]<[^>]+>)?)", route)):
            return [route]
        start, end = route[: match.end(1) + 1], route[match.end() :]
        return [url for value in values[match[1]] for url in filled(f"{start}{value}{end}")]

    found = {url for route in routes(get_resolver().url_patterns) for url in filled(route)}
    assert len(found) > 120
    return {url: bool(re.search(rf"/({'|'.join(private)})/\d", url)) for url in sorted(found)}


def walk(client, urls):
    """GET and POST each address. Whatever a POST does is undone."""
    for url in urls:
        if PUBLIC.match(url):
            continue
        for method in (client.get, client.post):
            with transaction.atomic():
                response = method(url)
                body = b"".join(response).decode()
                transaction.set_rollback(True)
            if response.status_code != 405:
                yield url, response.status_code, body


def test_a_visitor_gets_only_the_sign_in_page(urls):
    for url, status, body in walk(Client(), urls):
        assert (status, url) == (401 if url.startswith("/api/") else 302, url), body


@pytest.mark.parametrize("who", ["outsider", "classmate"])
def test_someone_else_gets_404_and_never_a_word_about_the_student(urls, school, pages, who):
    for url, status, body in walk(pages(getattr(school, who)), urls):
        assert [secret for secret in SECRETS if secret in body] == [], url
        assert status == 404 if urls[url] or ADMIN.match(url) else status < 500, url


def test_a_student_gets_their_signed_record_and_no_suggestions(urls, school, pages):
    seen = ""
    for url, status, body in walk(pages(school.learner), urls):
        assert status < 500 if STUDENTS_OWN.match(url) else status == 404, url
        assert not re.search(r"COM\.[59]|FPM\.2", body) or re.search("behaviours|framework", url), (
            url
        )
        seen += body
    assert "SAW.3" in seen


@pytest.mark.parametrize("who", ["author", "colleague", "admin"])
def test_staff_reach_their_pages(urls, school, pages, who):
    for url, status, _ in walk(pages(getattr(school, who)), urls):
        if who != "admin" and ADMIN.match(url):
            assert status == 404, url
        else:
            assert status in (200, 204, 302, 400, 403, 409), url


def test_a_search_finds_only_visible_students_and_transcripts(urls, school, pages):
    for url, words in (
        ("/students/?q=exam", "Jo Example"),
        ("/transcripts/?callsign=BAW21", "heading 270"),
    ):
        assert words in pages(school.author).get(url).text
        assert words not in pages(school.outsider).get(url).text
    narrowed = pages(school.outsider).get(f"/exports/observations.csv?student={school.student.pk}")
    assert narrowed.status_code == 400
