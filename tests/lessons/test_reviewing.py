import pytest

from aviation_eval.errors import Conflict, InputError
from classifier.models import Behaviour, CourseItem, Phase
from classifier.selectors.grades import grade_rows
from classifier.selectors.review import observations_of, review_queue, uncovered_key_points
from classifier.services import grading, lessons, review


def states(lesson):
    return {str(row): row.status for row in lesson.observations.all()}


def pk_of(lesson, code):
    return lesson.observations.get(behaviour=code).pk


def test_bulk_confirmation_takes_only_confident_suggestions_that_were_shown(school, lesson):
    lesson.observations.update(confidence=0.9)
    lesson.observations.filter(behaviour="FPM.2").update(confidence=0.4)
    review.confirm_confident(
        school.author, lesson, [pk_of(lesson, "SAW.3"), pk_of(lesson, "FPM.2")]
    )
    assert states(lesson) == {"SAW.3+": "confirmed", "FPM.2-": "suggested", "COM.9+": "suggested"}
    assert lesson.observations.get(in_bulk=True).behaviour_id == "SAW.3"


def test_undo_walks_back_through_every_kind_of_step(school, lesson):
    history = [states(lesson)]
    review.decide(school.author, lesson, pk_of(lesson, "SAW.3"), sign="-")
    history.append(states(lesson))
    other = Behaviour.objects.get(code="FPM.3")
    review.add(school.author, lesson, other, "-", (14, 29), replacing=pk_of(lesson, "FPM.2"))
    assert states(lesson) == {
        "SAW.3-": "confirmed",
        "FPM.2-": "rejected",
        "FPM.3-": "confirmed",
        "COM.9+": "suggested",
    }
    for earlier in reversed(history):
        review.undo(school.author, lesson)
        assert states(lesson) == earlier
    with pytest.raises(InputError, match="nothing to undo"):
        review.undo(school.author, lesson)


def test_evidence_must_be_in_the_current_text(school, lesson):
    behaviour = Behaviour.objects.get(code="WLM.1")
    with pytest.raises(InputError, match="words of the comment"):
        review.add(school.author, lesson, behaviour, "+", (40, 400))
    with pytest.raises(Conflict):
        review.add(school.author, lesson, behaviour, "+", (0, 4), revision=0)


def test_reviewing_through_the_api(school, lesson, api):
    client = api(school.author)
    flipped = client.patch(f"/api/v1/observations/{pk_of(lesson, 'SAW.3')}/", {"sign": "-"}).json()
    assert (flipped["sign"], flipped["status"]) == ("-", "confirmed")
    new = {"lesson": lesson.pk, "code": "WLM.1", "sign": "+", "start": 0, "end": 4}
    assert client.post("/api/v1/observations/", new).json()["evidence"] == "Good"
    assert client.get("/api/v1/observations/?status=confirmed").json()["count"] == 2


@pytest.mark.parametrize("query", ["fpm 2", "OB 4.2", "height heading", "保持高度"])
def test_a_behaviour_is_found_by_code_or_words(school, pages, query):
    assert "FPM.2" in pages(school.author).get("/behaviours/", {"q": query}).text


def test_the_queue_can_put_doubtful_lessons_first(school, lesson, work):
    newer = lessons.write_comment(school.author, school.student, "Good lookout.").lesson
    work()
    lesson.observations.update(confidence=0.2)
    assert list(review_queue(school.author)) == [newer, lesson]
    assert list(review_queue(school.author, doubtful_first=True)) == [lesson, newer]
    assert list(review_queue(school.colleague)) == []


def test_key_points_follow_the_course_item(school, lesson):
    lessons.save_details(school.author, lesson, item=CourseItem.objects.get(code="PPL-12"))
    uncovered = uncovered_key_points(lesson, observations_of(lesson))
    assert {str(phase): [*map(str, points)] for phase, points in uncovered.items()} == {
        "Visual arrival and departure": ["Route and join"],
        "Steep turns": ["Entry and roll-out"],
    }
    assert str(lesson.observations.get(behaviour="FPM.2").key_point) == "Height, speed and bank"
    assert lesson.observations.get(behaviour="SAW.3").phase is None  # either phase could be meant
    review.set_phase(school.author, lesson, pk_of(lesson, "SAW.3"), Phase.objects.get(position=5))
    assert str(lesson.observations.get(behaviour="SAW.3").key_point) == "Clearing the area"


def test_grades_that_sit_oddly_with_the_evidence_are_pointed_out(school, lesson):
    lessons.save_details(school.author, lesson, item=CourseItem.objects.get(code="PPL-12"))
    assert not lesson.grades.exists()
    for row in lesson.observations.all():
        review.decide(school.author, lesson, row.pk)
    grading.set_grades(school.author, lesson, {"FPM": 5, "SAW": 2, "KNO": 2, "PRO": 3})
    grading.rest_not_observed(school.author, lesson)
    rows = grade_rows(lesson, observations_of(lesson))
    assert {row.competency.code: row.doubt[:12] for row in rows if row.doubt} == {
        "FPM": "A high grade",
        "SAW": "A low grade,",
        "KNO": "Below the ex",
        "COM": "Marked not o",
    }
    assert [row.grade for row in rows].count("not observed") == 5


@pytest.mark.parametrize("grades", [{"FPM": 6}, {"FPM": True}, {"FPM": [3]}, {"XYZ": 3}])
def test_only_real_grades_are_taken(school, lesson, api, grades):
    response = api(school.author).post(f"/api/v1/lessons/{lesson.pk}/grades/", {"grades": grades})
    assert response.status_code == 400
