"""Lessons as a record to read: each signed version, with the student's responses."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import prefetch_related_objects

from aviation_eval.school.models import User

from ..models import Behaviour, Competency, Kind, Lesson, LessonVersion, Outcome, Status
from .grades import grades_of


def content_of(lesson: Lesson) -> dict[str, Any]:
    """What a signature covers. Suggestions are no part of it."""
    confirmed = [row for row in lesson.observations.all() if row.status == Status.CONFIRMED]
    return {
        "date": lesson.date.isoformat(),
        "instructor": str(lesson.instructor or ""),
        "item": str(lesson.item or ""),
        "expected_grade": lesson.item.expected_grade if lesson.item else None,
        "kind": lesson.kind,
        "outcome": lesson.outcome,
        "text": lesson.comment.text,
        "next_note": lesson.next_note,
        "observations": [
            {"code": row.behaviour_id, "sign": row.sign, "evidence": row.evidence}
            for row in sorted(confirmed, key=lambda row: (row.start or 0, row.pk))
        ],
        "grades": grades_of(lesson),
    }


def digest_of(lesson: Lesson) -> str:
    return hashlib.sha256(json.dumps(content_of(lesson), sort_keys=True).encode()).hexdigest()


@dataclass
class Shown:
    number: int
    version: LessonVersion | None  # None for what is not signed yet
    content: dict[str, Any]


def shown_versions(
    lessons: Sequence[Lesson], user: User, *, draft: bool = True
) -> dict[int, list[Shown]]:
    """Oldest first. Staff also see the unsigned state of a lesson; a student never does."""
    related = ("versions__signed_by", "versions__responses__resolved_by")
    prefetch_related_objects(lessons, *related)
    unsigned = [x for x in lessons if x.signed_at is None or x.amending_because]
    unsigned = unsigned if draft and not user.is_student else []
    prefetch_related_objects(unsigned, "observations", "grades")
    behaviours, competencies = Behaviour.objects.in_bulk(), list(Competency.objects.all())

    def readable(content: dict[str, Any]) -> dict[str, Any]:
        grades = content["grades"]
        return content | {
            "date": date.fromisoformat(content["date"]),
            "kind": content["kind"] and Kind(content["kind"]).label,
            "outcome": content["outcome"] and Outcome(content["outcome"]).label,
            "observations": [
                row | {"title": behaviours[row["code"]].title} for row in content["observations"]
            ],
            "grades": [(one, grades[one.code]) for one in competencies if one.code in grades],
        }

    shown = {}
    for lesson in lessons:
        states: list[tuple[LessonVersion | None, dict[str, Any]]]
        states = [(version, version.content) for version in lesson.versions_for(user)]
        states += [(None, content_of(lesson))] if lesson in unsigned else []
        shown[lesson.pk] = [
            Shown(number, version, readable(content))
            for number, (version, content) in enumerate(states, 1)
        ]
    return shown
