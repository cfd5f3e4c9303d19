import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aviation_eval.errors import Forbidden
from aviation_eval.school.models import AuditEntry
from classifier.models import Behaviour, Comment, CourseItem, Lesson, Prediction
from classifier.services import lessons, review
from classifier.services.evidence import find_again


def evidence(lesson):
    text = Comment.objects.get(lesson=lesson).text
    return [
        (str(x), x.status, text[x.start : x.end]) for x in lesson.observations.order_by("start")
    ]


def test_a_comment_is_accepted_at_once_and_labelled_later(school, work, api):
    client = api(school.author)
    created = client.post(
        "/api/v1/comments/", {"student": school.student.pk, "text": "Height wandered."}
    )
    assert (created.status_code, created.json()["status"]) == (201, "pending")
    work()
    (comment,) = client.get(f"/api/v1/comments/?student={school.student.pk}").json()["results"]
    assert comment["status"] == "ready"
    assert [(x["code"], x["sign"], x["evidence"]) for x in comment["observations"]] == [
        ("FPM.2", "-", "Height wandered")
    ]
    assert client.get(f"/api/v1/comments/?student={school.other.pk}").json()["results"] == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"text": " \n"}, "is empty"),
        ({"text": "x" * 10_001}, "limit is 10,000"),
        ({"text": "a\0b"}, "NUL byte"),
        ({"student": 10**30}, "Unknown student"),
        ({"student": "abc"}, "valid integer"),
    ],
)
def test_bad_input_names_its_cause_and_stores_nothing(school, api, change, cause):
    body = {"student": school.student.pk, "text": "fine"} | change
    response = api(school.author).post("/api/v1/comments/", body)
    assert (response.status_code, cause in response.text) == (400, True)
    assert not Lesson.objects.exists()


def test_line_breaks_count_once_and_are_stored_as_one_character(school):
    comment = lessons.write_comment(school.author, school.student, "a\r\n" * 5000)
    assert comment.text == "a\n" * 5000


def test_with_no_worker_the_page_says_so(school, pages):
    lesson = lessons.write_comment(school.author, school.student, "<script>x</script>").lesson
    page = pages(school.author).get(lesson.get_absolute_url()).text
    assert "No worker is running" in page
    assert "<script>x" not in page


def test_a_double_tap_starts_one_lesson_on_the_next_item(school):
    first, second = CourseItem.objects.all()[:2]
    lessons.write_comment(school.author, school.student, "a", item=first, outcome="complete")
    started = lessons.start_lesson(school.author, school.student)
    assert lessons.start_lesson(school.author, school.student) == started
    assert started.item == second


def test_a_stale_save_is_refused_but_a_repeated_one_is_not(school, lesson, pages):
    client, url = pages(school.author), f"{lesson.get_absolute_url()}text/"
    for _ in range(2):
        assert client.post(url, {"text": "First", "revision": 1}).json()["revision"] == 2
    stale = client.post(url, {"text": "Second", "revision": 1})
    assert (stale.status_code, stale.json()["text"]) == (409, "First")


def test_a_colleague_reads_but_cannot_write(school, lesson, pages):
    assert "Good lookout" in pages(school.colleague).get(lesson.get_absolute_url()).text
    with pytest.raises(Forbidden):
        lessons.save_text(school.colleague, lesson, "Mine now")


def test_editing_keeps_the_decisions_whose_evidence_is_still_there(school, lesson, work):
    rows = {row.behaviour_id: row.pk for row in lesson.observations.all()}
    review.decide(school.author, lesson, rows["SAW.3"])
    review.decide(school.author, lesson, rows["FPM.2"], "rejected")
    review.decide(school.author, lesson, rows["COM.9"], sign="-")
    lessons.save_text(school.author, lesson, "Height wandered. Radio was crisp.")
    work()
    assert evidence(lesson) == [
        ("FPM.2-", "rejected", "Height wandered"),
        ("COM.9-", "confirmed", "Radio was crisp"),
    ]
    assert AuditEntry.objects.get(action="evidence").before["behaviour_id"] == "SAW.3"


def test_a_hand_added_behaviour_outlives_its_evidence(school, lesson):
    added = review.add(school.author, lesson, Behaviour.objects.get(code="WLM.1"), "+", (0, 4))
    lessons.save_text(school.author, lesson, "Height wandered.")
    added.refresh_from_db()
    assert (added.status, added.start, added.evidence) == ("confirmed", None, "")


def test_typing_leaves_one_prediction_and_one_audit_entry(school, lesson, work):
    unchanged = lesson.observations.get(behaviour="SAW.3").pk
    for text in ("Good lookout. Height wandered.", "Good lookout."):
        lessons.save_text(school.author, lesson, text)
        work()
    assert (Prediction.objects.count(), lesson.observations.get().pk) == (1, unchanged)
    assert AuditEntry.objects.get(action="text").after == "Good lookout."


@given(*[st.text("ab ", max_size=8)] * 4)
def test_evidence_is_only_ever_found_where_its_words_are(before, words, after, new):
    old = f"{before}{words}x{after}"
    for edited in (new, new + old, old + new):
        place = find_again(old, edited, len(before), len(before) + len(words) + 1)
        assert place is None if edited == new else edited[place:].startswith(f"{words}x")


def test_decisions_come_back_with_their_words_after_cut_and_paste(school, lesson, work, pages):
    review.decide(school.author, lesson, lesson.observations.get(behaviour="SAW.3").pk, sign="-")
    review.add(school.author, lesson, Behaviour.objects.get(code="WLM.1"), "+", (31, 36))
    for revision, text in enumerate(["", "Radio was crisp. Good lookout."], 1):
        saved = pages(school.author).post(
            f"/lessons/{lesson.pk}/text/", {"text": text, "revision": revision}
        )
        assert saved.json()["text"] == text
        work()
    assert [row for row in evidence(lesson) if row[1] == "confirmed"] == [
        ("WLM.1+", "confirmed", "Radio"),
        ("SAW.3-", "confirmed", "Good lookout"),
    ]


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("patch", "lessons/{lesson}/", {"date": "0002-03-14"}),
        ("patch", "lessons/{lesson}/", {"item": "a\0"}),
        ("post", "students/", {"number": "1", "instructors": ["a\0"]}),
        ("post", "lessons/{lesson}/grades/", {"grades": {"\ud800": 3}}),
        ("patch", "observations/{observation}/", {"state": "rejected"}),
        ("get", "comments/?student=-99999999999999999999", {}),
    ],
)
def test_odd_requests_are_refused_with_a_message(school, lesson, api, method, path, body):
    path = path.format(lesson=lesson.pk, observation=lesson.observations.first().pk)
    response = api(school.admin).generic(
        method.upper(), f"/api/v1/{path}", json.dumps(body), "application/json"
    )
    assert response.status_code == 400


def test_after_an_expired_login_a_button_leads_back_to_its_page(school, client):
    response = client.post(
        f"/students/{school.student.pk}/new-lesson/", headers={"Referer": "/students/"}
    )
    assert response.url == "/sign-in/?next=/students/"
