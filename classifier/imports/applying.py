"""Storing a checked import, in one transaction."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import count

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from aviation_eval.errors import InputError
from aviation_eval.jobs.models import Priority
from aviation_eval.jobs.queue import wake_workers
from aviation_eval.school import accounts, students
from aviation_eval.school.models import Action, AuditEntry, Role, Student, User
from aviation_eval.school.rosters import staff_named

from ..models import Comment, Competency, Grade, Lesson, Observation, Source, Status
from ..selectors.grades import stored_value
from ..selectors.key_points import places_by_item
from ..selectors.record import content_of
from ..services import signing
from ..services.grading import set_grades
from ..services.lessons import save_details, save_text
from ..services.locking import audit, locked
from .planning import Entry, Plan

BATCH = 2000
AMENDED = "Changed in an imported file."


@dataclass
class Result:
    added: int = 0
    amended: int = 0
    unchanged: int = 0
    students_created: int = 0
    first_lesson: int = 0
    last_lesson: int = 0


@transaction.atomic
def apply(plan: Plan, actor: User | None) -> Result:
    # Imports take turns, or two copies of a file would each find the other's rows missing.
    Competency.objects.select_for_update(no_key=True).first()
    result = Result()
    present = set(Student.objects.values_list("number", flat=True))
    for number, name in plan.new_students.items():
        if number not in present:
            students.create_student(actor, number, name)
            result.students_created += 1
    writer = _Writer(plan, actor)

    stored = Lesson.objects.exclude(import_digest="", external_id="").order_by()
    by_id, by_identity = {}, {}
    for row in stored.values_list("pk", "external_id", "import_digest", "student", named=True):
        by_id[row.external_id] = by_identity[row.import_digest.partition(" ")[0]] = row
    new = []
    for entry in plan.entries:
        found = by_id.get(entry.external_id) if entry.external_id else None
        alike = by_identity.get(entry.identity)
        if not found and alike and not (entry.external_id and alike.external_id):
            found = alike
            if entry.external_id:
                Lesson.objects.filter(pk=found.pk).update(external_id=entry.external_id)
        if not found:
            new.append(entry)
        elif found.student != writer.students[entry.student]:
            problem = _("The external_id %s belongs to another student's lesson.")
            raise InputError(problem % entry.external_id)
        elif changed := entry.changed_since(found.import_digest):
            writer.amend(Lesson.objects.get(pk=found.pk), entry, changed)
            result.amended += 1
        else:
            result.unchanged += 1
    for start in range(0, len(new), BATCH):
        lessons = writer.add(new[start : start + BATCH])
        result.first_lesson = result.first_lesson or lessons[0].pk
        result.last_lesson = lessons[-1].pk
    result.added = len(new)
    AuditEntry.objects.create(actor=actor, action=Action.IMPORT, after=asdict(result))
    wake_workers()
    return result


def _former_instructor(actor: User | None, name: str) -> User:
    """An account that carries the name and cannot sign in."""
    stem = re.sub(r"[^\w.@+-]+", ".", name.lower()).strip(".")[:140] or "instructor"
    usernames = (f"{stem}{number or ''}" for number in count())
    free = next(x for x in usernames if not User.objects.filter(username__iexact=x).exists())
    user = accounts.create_user(actor, free, Role.INSTRUCTOR, name)
    user.is_active = False
    user.save()
    return user


class _Writer:
    def __init__(self, plan: Plan, actor: User | None) -> None:
        self.actor = actor
        self.students = dict(Student.objects.values_list("number", "pk"))
        self.instructors = {
            name: staff_named(name) or _former_instructor(actor, name) for name in plan.instructors
        }
        self.places = places_by_item({entry.item_id for entry in plan.entries})

    def add(self, entries: Sequence[Entry]) -> list[Lesson]:
        lessons = Lesson.objects.bulk_create(
            Lesson(
                student_id=self.students[entry.student],
                instructor=self.instructors.get(entry.instructor),
                date=entry.date,
                item_id=entry.item_id,
                kind=entry.kind,
                external_id=entry.external_id,
                imported=True,
                import_digest=entry.digest,
            )
            for entry in entries
        )
        pairs = list(zip(lessons, entries, strict=True))
        Comment.objects.bulk_create(
            Comment(lesson_id=lesson.pk, text=entry.text, priority=Priority.BULK)
            for lesson, entry in pairs
        )
        Grade.objects.bulk_create(
            Grade(lesson_id=lesson.pk, competency_id=code, value=stored_value(grade))
            for lesson, entry in pairs
            for code, grade in entry.grades.items()
        )
        Observation.objects.bulk_create(row for pair in pairs for row in self._labels(*pair))
        return lessons

    def _labels(self, lesson: Lesson, entry: Entry) -> list[Observation]:
        return [
            Observation(
                lesson_id=lesson.pk,
                behaviour_id=code,
                sign=sign,
                status=Status.CONFIRMED,
                source=Source.IMPORT,
                decided_by=self.actor,
                decided_at=timezone.now(),
                **self.places[entry.item_id].place(code),
            )
            for code, sign in entry.labels
        ]

    def amend(self, lesson: Lesson, entry: Entry, changed: set[str]) -> None:
        """Apply the changed cells only, so that people's corrections elsewhere stay."""
        with locked(lesson):
            if lesson.archived or lesson.amending_because:
                problem = _("The lesson of %(student)s on %(date)s is archived or being amended.")
                raise InputError(problem % {"student": entry.student, "date": lesson.date})
            before = content_of(lesson)
            if lesson.signed_at:
                signing.amend(self.actor, lesson, AMENDED)
            elif not lesson.versions.exists():
                signing.keep_version(lesson, None)
            details = {name: getattr(entry, name) for name in changed & {"date", "item_id", "kind"}}
            if "instructor" in changed:
                details["instructor"] = self.instructors[entry.instructor]
            save_details(self.actor, lesson, **details)
            if "text" in changed:
                save_text(self.actor, lesson, entry.text, priority=Priority.BULK)
            if "grades" in changed:
                set_grades(self.actor, lesson, entry.grades)
            if "labels" in changed:
                lesson.observations.filter(source=Source.IMPORT).delete()
                Observation.objects.bulk_create(self._labels(lesson, entry))
            lesson.import_digest = entry.digest
            lesson.save()
            if lesson.signed_at:
                signing.seal(self.actor, lesson)
            else:
                after = signing.keep_version(lesson, None, AMENDED).content
                audit(lesson, self.actor, Action.AMEND, before, after, AMENDED)
