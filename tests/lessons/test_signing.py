import pytest

from aviation_eval.errors import Conflict, Forbidden, InputError
from aviation_eval.school.models import AuditEntry
from classifier.models import Response
from classifier.services import grading, lessons, review, signing


@pytest.fixture
def signed(school, lesson):
    review.decide(school.author, lesson, lesson.observations.get(behaviour="SAW.3").pk)
    grading.set_grades(school.author, lesson, {"SAW": 4})
    signing.sign(school.author, lesson)
    return lesson


def test_signing_freezes_text_decisions_and_grades(school, signed):
    for change in (
        lambda: lessons.save_text(school.author, signed, "New"),
        lambda: lessons.save_details(school.admin, signed, kind="solo"),
        lambda: review.decide(school.author, signed, signed.observations.first().pk, "rejected"),
        lambda: review.undo(school.author, signed),
        lambda: grading.set_grades(school.author, signed, {"SAW": 1}),
    ):
        with pytest.raises(Conflict, match="signed"):
            change()
    signing.sign(school.author, signed)
    content = signed.versions.get().content
    assert ([row["code"] for row in content["observations"]], content["grades"]) == (
        ["SAW.3"],
        {"SAW": 4},
    )


def test_signing_does_not_wait_for_a_worker(school, work):
    lesson = lessons.write_comment(school.author, school.student, "Good lookout.").lesson
    signing.sign(school.author, lesson)
    work()
    assert lesson.versions.get().content["observations"] == []
    assert lesson.observations.get().status == "suggested"


def test_text_that_the_signer_has_not_seen_cannot_be_signed(school, lesson):
    lessons.save_text(school.admin, lesson, "Changed meanwhile")
    with pytest.raises(Conflict, match="changed"):
        signing.sign(school.author, lesson, revision=1)


def test_an_amendment_needs_the_author_and_a_reason_and_keeps_both_versions(
    school, signed, pages, api
):
    with pytest.raises(Forbidden):
        signing.amend(school.colleague, signed, "Because")
    with pytest.raises(InputError, match="reason is empty"):
        signing.amend(school.author, signed, " ")
    signing.amend(school.author, signed, "Wrong student")
    lessons.save_text(school.author, signed, "Rewritten")

    def what_the_student_sees():
        urls = ["/", signed.get_absolute_url(), f"/students/{school.student.pk}/file/"]
        urls += [f"/api/v1/{name}/" for name in ("lessons", "comments", "observations")]
        return "".join(pages(school.learner).get(url).text for url in urls)

    assert "Rewritten" not in what_the_student_sees()
    signing.sign(school.author, signed)
    assert all(x in what_the_student_sees() for x in ("Good lookout", "Rewritten", "Wrong student"))


def test_a_student_cannot_see_a_draft(school, lesson, pages):
    assert pages(school.learner).get(lesson.get_absolute_url()).status_code == 404


def test_a_disagreement_reaches_the_admin_and_both_statements_stay(school, signed, pages):
    for _ in range(2):
        pages(school.learner).post(
            f"/lessons/{signed.pk}/respond/", {"disagree": "", "statement": "It was gusty"}
        )
    admin = pages(school.admin)
    assert "It was gusty" in admin.get("/").text
    admin.post(
        f"/disagreements/{Response.objects.get().pk}/resolve/", {"resolution": "Grade stands"}
    )
    assert "It was gusty" not in admin.get("/").text
    page = pages(school.learner).get(signed.get_absolute_url()).text
    assert all(words in page for words in ("Good lookout", "It was gusty", "Grade stands"))


def test_archiving_hides_a_lesson_without_deleting_it(school, signed, pages, command):
    signing.set_archived(school.author, signed, True, "Duplicate")
    assert pages(school.learner).get(signed.get_absolute_url()).status_code == 404
    assert "SAW.3" not in command("export_report", "observations")
    signing.set_archived(school.admin, signed, False, "It was not")
    assert "SAW.3" in command("export_report", "observations")


def test_every_change_is_audited_with_before_and_after(school, signed):
    entries = {
        x.action: x for x in AuditEntry.objects.filter(lesson_id=signed.pk, actor=school.author)
    }
    assert set(entries) == {"lesson", "text", "review", "grade", "sign"}
    assert (entries["grade"].before, entries["grade"].after) == ({"SAW": None}, {"SAW": 4})
    assert [x[0]["status"] for x in (entries["review"].before, entries["review"].after)] == [
        "suggested",
        "confirmed",
    ]


def test_a_whole_lesson_through_the_api(school, api):
    client = api(school.author)
    created = client.post(
        "/api/v1/lessons/", {"student": school.student.pk, "item": "PPL-01"}
    ).json()
    url = f"/api/v1/lessons/{created['id']}/"
    assert client.post(f"{url}sign/").status_code == 400
    client.post(f"{url}text/", {"text": "Fine"})
    client.patch(url, {"outcome": "complete"})
    client.post(f"{url}grades/", {"grades": {"FPM": 3, "COM": "not observed"}})
    content = client.post(f"{url}sign/").json()["versions"][0]["content"]
    assert (content["text"], content["outcome"], content["grades"]["COM"]) == (
        "Fine",
        "complete",
        "not observed",
    )
    assert [
        client.get(f"/api/v1/lessons/?signed={x}").json()["count"] for x in ("true", "false")
    ] == [1, 0]
    assert api(school.learner).post(f"{url}respond/", {"agrees": True}).status_code == 200


def test_a_grade_that_the_signer_has_not_seen_cannot_be_signed(school, lesson, pages):
    client = pages(school.author)
    seen = client.get(lesson.get_absolute_url()).context["digest"]
    grading.set_grades(school.admin, lesson, {"FPM": 1})
    assert client.post(f"/lessons/{lesson.pk}/sign/", {"digest": seen}).status_code == 409


def test_an_acknowledgement_is_of_the_version_that_was_read(school, signed):
    read = signed.versions.get().pk
    signing.amend(school.author, signed, "Second thoughts")
    signing.sign(school.author, signed)
    with pytest.raises(Conflict, match="amended"):
        signing.respond(school.learner, signed, True, version=read)
    signing.respond(school.learner, signed, False, "Unfair", version=read)
    assert Response.objects.get().version_id == read
