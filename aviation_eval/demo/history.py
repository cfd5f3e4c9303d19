"""The demo's lessons. The real models label them; the reviews and grades are drawn at random."""

import random
from collections import defaultdict
from datetime import datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from atc.files.reading import read_pasted
from atc.services import transcripts
from aviation_eval.jobs.models import Priority
from aviation_eval.ml.text import HAN
from aviation_eval.school.models import Student, User
from classifier.ml.corpus import CORPUS, read_examples
from classifier.models import CourseItem, Kind, Lesson, Outcome, Sign, Status
from classifier.services import grading, lessons, review, signing

from . import radio

CHECKS = (10, 20)
NOTES = ("Brief the go-around before the flight.", "Start with two circuits.", "Revise the drills.")
LEFT_OPEN = timedelta(days=6)


@transaction.atomic
def write_lessons() -> None:
    rng = random.Random(0)
    # Held-out text, so that the demo shows the model on comments that it was not trained on.
    comments = defaultdict(list)
    for example in read_examples(CORPUS / "typical"):
        if len(example.clauses) > 1:
            comments[bool(HAN.search(example.text))].append(example.text)
    admin = User.objects.get(username="admin")
    items = list(CourseItem.objects.all())
    for student in Student.objects.select_related("cohort"):
        teachers = list(User.objects.filter(cohort=student.cohort))
        texts = rng.sample(comments[bool(HAN.search(student.name))], len(items))
        day = timezone.localdate() - timedelta(days=rng.choice([0, 1, 2, 3, 5, 8, 12, 30]))
        days = [day - timedelta(days=8 * back) for back in reversed(range(len(items)))]
        for item, text, date in zip(items, texts, days, strict=True):
            is_check = item.position in CHECKS
            instructor = admin if item.position == CHECKS[0] else rng.choice(teachers)
            details = {
                "date": date,
                "item": item,
                "kind": Kind.CHECK if is_check else Kind.DUAL,
                "outcome": Outcome.REPEAT if date == day else Outcome.COMPLETE,
                "next_note": rng.choice(NOTES) if rng.random() < 0.5 else "",
            }
            lesson = lessons.write_comment(
                instructor, student, text, Priority.BULK, **details
            ).lesson
            if student.pk % 3 == 1 and item.position % 4 == 0:
                callsign = f"G-DEM{chr(ord('A') + student.pk % 26)}"
                text = radio.transcript(callsign, 0.4 - item.position / 70, rng)
                title = f"{item.code} {student}"
                transcripts.create(instructor, read_pasted(text), title, None, lesson, callsign)


def unreviewed_lessons() -> list[Lesson]:
    old = Lesson.objects.filter(signed_at=None, date__lt=timezone.localdate() - LEFT_OPEN)
    return list(old.exclude(item=None).exclude(instructor=None).order_by("pk"))


@transaction.atomic
def review_and_sign(lesson: Lesson) -> None:
    assert lesson.instructor and lesson.item
    rng, instructor = random.Random(lesson.pk), lesson.instructor
    suggested = list(lesson.observations.filter(status=Status.SUGGESTED))
    review.confirm_confident(instructor, lesson, [row.pk for row in suggested])
    for row in suggested:
        if not row.is_confident:
            status = Status.CONFIRMED if rng.random() < (row.confidence or 1) else Status.REJECTED
            review.decide(instructor, lesson, row.pk, status)
    balance: defaultdict[str, int] = defaultdict(int)
    for row in lesson.observations.filter(status=Status.CONFIRMED):
        balance[row.behaviour_id[:3]] += 1 if row.sign == Sign.STRENGTH else -1
    leniency = 0.5 if instructor.username == "sample" else 0
    middle = lesson.item.expected_grade + 0.35 + leniency
    grades = {
        code: min(max(round(rng.gauss(middle + 0.4 * net, 0.35)), 1), 5)
        for code, net in balance.items()
    }
    grading.set_grades(instructor, lesson, grades)
    signing.sign(instructor, lesson)
    evening = timezone.make_aware(datetime.combine(lesson.date, time(17)))
    lesson.versions.update(at=evening)
    Lesson.objects.filter(pk=lesson.pk).update(signed_at=evening)
