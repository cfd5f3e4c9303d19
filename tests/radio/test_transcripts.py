import pytest

from atc import reports
from atc.files.lines import Line
from atc.files.reading import read_pasted
from atc.item_names import ITEM_NAMES
from atc.ml.corpus import parse_tagged
from atc.models import Finding, Transcript
from atc.phraseology import ITEMS
from atc.selectors import search
from atc.services import transcripts
from aviation_eval.errors import Conflict, Forbidden
from aviation_eval.ml.markup import Span
from classifier.models import Observation
from classifier.reports.scope import Scope
from classifier.services import lessons, signing

RADIO = [
    ("ATC", "{C|BAW21}, {U|London}, {A|turn left} {O|heading 270}, {A|squawk} {O|4521}"),
    ("ATC", "{C|DLH4}, {A|descend} {O|FL120}"),
    ("Student", "{A|left} {O|heading 250}, {C|BAW21}"),
    ("Pilot", "{A|descend} {O|FL110}, {C|DLH4}"),
]


@pytest.fixture
def add(school, work):
    def tagged(radio=RADIO, **options):
        lines = [
            Line(line.text, speaker, spans=line.spans)
            for speaker, marked in radio
            for line in [parse_tagged(marked)]
        ]
        options = {"student": school.student, "callsign": "Speedbird two one"} | options
        transcript = transcripts.create(school.author, lines, **options)
        work()
        return Transcript.objects.get(pk=transcript.pk)

    return tagged


def suggestions():
    return sorted((str(row), row.status) for row in Observation.objects.all())


def accuracy(school):
    return reports.accuracy(reports.student_exchanges(Scope(school.admin)), lambda _, item: item)


def test_a_pasted_transcript_through_the_api(school, work, api):
    client = api(school.author)
    created = client.post(
        "/api/v1/transcripts/", {"text": "BAW21, Tower, turn left heading 270\r\n"}
    )
    assert (created.status_code, created.json()["status"]) == (201, "pending")
    work()
    (line,) = client.get(f"/api/v1/transcripts/{created.json()['id']}/").json()["transmissions"]
    assert [span["label"] for span in line["spans"]] == ["CALLSIGN", "AREA", "ACTION", "OBJECT"]


@pytest.mark.parametrize(
    ("text", "cause"), [(" ", "empty"), ("a\0", "NUL"), ("a\n" * 5001, "5,000")], ids=len
)
def test_a_bad_transcript_stores_nothing(school, api, text, cause):
    response = api(school.author).post(
        "/api/v1/transcripts/", {"text": text, "student": school.student.pk}
    )
    assert (response.status_code, cause in response.text) == (400, True)
    assert not Transcript.objects.exists()
    assert not school.student.lessons.exists()


def test_only_the_students_own_errors_become_suggestions(school, add):
    add()
    assert Finding.objects.count() == 3
    assert suggestions() == [("COM.5-", "suggested"), ("COM.9-", "suggested")]
    assert accuracy(school)["heading"] == reports.Accuracy(unreviewed_errors=1)


def test_an_instructors_readback_is_not_the_students(add):
    add([RADIO[0], ("Instructor", RADIO[2][1])])
    assert (Finding.objects.count(), suggestions()) == (2, [])


def test_confirming_and_dismissing_reach_the_lesson_and_the_figures(school, add):
    add()
    transcripts.decide(school.author, Finding.objects.get(item="heading"))
    transcripts.decide(school.author, Finding.objects.get(item="squawk"), "transcription")
    assert suggestions() == [("COM.5-", "confirmed"), ("COM.9-", "rejected")]
    assert accuracy(school)["heading"] == reports.Accuracy(confirmed_errors=1)
    assert "squawk" not in accuracy(school)


def test_findings_follow_the_keywords_and_decisions_stay(school, add):
    line = add(
        [("ATC", "{C|BAW21}, {A|turn left} {O|heading 270}, {A|squawk} {O|4521}"), RADIO[2]]
    ).transmissions.first()
    transcripts.decide(school.author, Finding.objects.get(item="heading"))
    transcripts.mark(school.author, line, Span(7, len(line.text), "AREA"))
    assert (Finding.objects.count(), suggestions()) == (0, [("COM.5-", "confirmed")])
    transcripts.mark(school.author, line, Span(7, 16, "ACTION"))
    transcripts.mark(school.author, line, Span(17, 28, "OBJECT"))
    assert Finding.objects.get(item="heading").status == "confirmed"
    with pytest.raises(Conflict):
        transcripts.mark(school.author, line, Span(0, 5, ""), revision=1)
    with pytest.raises(Forbidden):
        transcripts.mark(school.colleague, line, Span(0, 5, ""))


def test_a_signed_lesson_takes_no_new_transcript_or_decision(school, lesson, add):
    add(lesson=lesson)
    signing.sign(school.author, lesson)
    with pytest.raises(Conflict):
        transcripts.decide(school.author, Finding.objects.get(item="heading"))
    with pytest.raises(Conflict):
        transcripts.create(school.author, read_pasted("x"), lesson=lesson)


def test_archiving_withdraws_the_suggestions(school, add):
    transcripts.set_archived(school.author, add(), True)
    assert (suggestions(), accuracy(school)) == ([], {})


def test_search_by_callsign_unit_and_command(school, add):
    add()
    for query, positions in (
        (("speedbird 21", "", ""), [0, 2]),
        (("", "london", ""), [0]),
        (("", "", "altitude 110"), [3]),
    ):
        assert [line.position for line in search(school.author, *query)] == positions


def test_a_school_adds_an_airline(school, add, command, file):
    command("load_table", "airlines", file("a.csv", "icao,telephony\nZQX,Paperplane\nZQY,"))
    transcript = add([("ATC", "{C|Paperplane 12}, {A|squawk} {O|4521}")])
    assert transcript.transmissions.get().callsign == "ZQX12"


def test_every_item_has_a_name_for_pages():
    assert set(ITEM_NAMES) == set(ITEMS)


def test_a_signature_freezes_the_keywords(school, add):
    transcript = add()
    lessons.save_text(school.author, transcript.lesson, "Good lookout.")
    signing.sign(school.author, transcript.lesson)
    with pytest.raises(Conflict, match="signed"):
        transcripts.mark(school.author, transcript.transmissions.first(), Span(0, 5, ""))


def test_correcting_the_callsign_takes_the_other_aircrafts_errors_off_the_record(school, add):
    transcript = add()
    transcripts.decide(school.author, Finding.objects.get(item="heading"))
    transcripts.assign(school.author, transcript, None, "DLH4")
    assert suggestions() == [("COM.5-", "rejected"), ("COM.5-", "suggested")]


def test_an_unanswered_instruction_is_counted_as_unsure(school, add):
    add(RADIO[:1])
    assert accuracy(school)["heading"] == reports.Accuracy(unsure=1)
