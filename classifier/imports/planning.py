"""Checking a table of comments, row by row, without storing anything."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import Any

from django.utils.translation import gettext as _

from aviation_eval.errors import InputError, check_text
from aviation_eval.school.models import Student, User
from aviation_eval.school.rosters import STUDENT_NUMBER, listed, staff_named
from aviation_eval.school.students import plain_number
from aviation_eval.tables.dates import date_order, read_date
from aviation_eval.tables.items import item_of, require
from aviation_eval.tables.loading import choice
from aviation_eval.tables.reading import Columns, Table, cell_text, line_error, match_columns

from ..models import Competency, CourseItem, Kind
from ..selectors.grades import NOT_OBSERVED
from ..services.framework import Codes, titled
from ..services.lessons import check_comment, check_date

COLUMNS = {
    "student": (*STUDENT_NUMBER, "student", "number", "学员"),
    "date": ("lesson date", "flight date", "日期", "训练日期", "飞行日期"),
    # The vaguer names come last, since a file may have them for something else.
    "comment": (
        "comments",
        "评语",
        "評語",
        "教员评语",
        "讲评",
        "text",
        "remarks",
        "remark",
        "notes",
    ),
    "name": ("student name", "姓名", "学员姓名", "student", "学员"),
    "instructor": ("cfi", "教员", "教員", "教官"),
    "item": ("course item", "exercise", "科目", "课目"),
    "kind": ("lesson type", "类型"),
    "labels": ("label", "标签"),
    "grades": ("等级", "评分"),
    "external_id": ("外部编号",),
}
REQUIRED = ("student", "date", "comment")
KINDS = {"带飞": "dual", "单飞": "solo", "模拟机": "simulator", "sim": "simulator", "检查": "check"}
UNOBSERVED = (NOT_OBSERVED, "n/o", "no", "n/a", "na", "未观察", "未观察到")
PROBLEMS_SHOWN = 50
AMENDABLE = ("date", "text", "instructor", "item_id", "kind", "labels", "grades")


def columns() -> Columns:
    """A grade can also have a column for each competency."""
    codes = Competency.objects.values_list("code", flat=True)
    return {**COLUMNS, **{code: (f"{code} grade", f"grade {code}") for code in codes}}


@dataclass(frozen=True)
class Options:
    mapping: dict[str, int] | None = None  # field to column; by default from the headers
    date_order: str = ""
    create_students: bool = False


@dataclass
class Entry:
    student: str
    date: date
    text: str
    instructor: str
    item_id: int | None
    kind: str
    labels: list[tuple[str, str]]
    grades: dict[str, int | str]
    external_id: str
    identity: str = ""  # knows the row again where it has no external_id

    @property
    def digests(self) -> dict[str, str]:
        return {name: _hash(getattr(self, name), 4) for name in AMENDABLE}

    @property
    def digest(self) -> str:
        return " ".join([self.identity, *self.digests.values()])

    def changed_since(self, digest: str) -> set[str]:
        """The filled fields that differ from the row as it was last imported."""
        earlier = dict(zip(AMENDABLE, digest.split()[1:], strict=False))
        return {k for k, now in self.digests.items() if getattr(self, k) and now != earlier.get(k)}


def _hash(value: object, size: int) -> str:
    return hashlib.blake2s(repr(value).encode(), digest_size=size).hexdigest()


@dataclass
class Plan:
    entries: list[Entry] = field(default_factory=list)
    new_students: dict[str, str] = field(default_factory=dict)  # number to name
    instructors: dict[str, User | None] = field(default_factory=dict)  # None: has no account
    problems: list[str] = field(default_factory=list)

    def require_clean(self, options: Options) -> None:
        problems = self.problems[:PROBLEMS_SHOWN]
        if len(self.problems) > PROBLEMS_SHOWN:
            problems.append(_("… and %s more.") % (len(self.problems) - PROBLEMS_SHOWN))
        if self.new_students and not options.create_students:
            problems.append(
                _("Unknown students (%(count)s): %(numbers)s. Add them, or have them created.")
                % {
                    "count": len(self.new_students),
                    "numbers": ", ".join(list(self.new_students)[:PROBLEMS_SHOWN]),
                }
            )
        if problems:
            raise InputError("\n".join([_("Nothing was imported."), *problems]))


def plan(table: Table, options: Options, progress: Callable[[int], object] = bool) -> Plan:
    positions = options.mapping or match_columns(table.headers, columns())
    require(table, positions, REQUIRED)
    at = positions.get("date", 0)
    dates = {cell_text(row.cells[at]) for row in table.rows if at < len(row.cells)}
    checker = _Checker(options.date_order or date_order(sorted(dates)))
    for count, row in enumerate(table.rows, 1):
        try:
            checker.add(item_of(table, row, positions))
        except InputError as error:
            checker.plan.problems.append(str(line_error(row.line, error)))
        if count % 5000 == 0:
            progress(count)
    return checker.plan


class _Checker:
    def __init__(self, order: str) -> None:
        self.order = order
        self.plan = Plan()
        self.codes = Codes()
        self.students = set(Student.objects.values_list("number", flat=True))
        self.unpadded = {number.lstrip("0"): number for number in self.students}
        self.seen: Counter[object] = Counter()
        self.item_id = cache(_item_id)

    def add(self, item: dict[str, Any]) -> None:
        text = check_comment(item.pop("comment") or "").strip()
        if isinstance(item.get("grades"), dict):
            item["grades"] = [f"{code}={grade}" for code, grade in item["grades"].items()]
        cells = defaultdict(str, {name: cell_text(cell).strip() for name, cell in item.items()})
        for name, cell in cells.items():
            check_text(cell, name, 2000 if name == "labels" else 200, allow_empty=True)
        entry = Entry(
            student=self._student(cells["student"], cells["name"]),
            date=check_date(read_date(cells["date"], self.order)),
            text=text,
            instructor=unicodedata.normalize("NFKC", cells["instructor"]),
            item_id=self.item_id(cells["item"]),
            kind=cells["kind"] and choice(cells["kind"], Kind.values, KINDS),
            labels=sorted(set(self.codes.labels(cells["labels"]))) if cells["labels"] else [],
            grades=self._grades(cells),
            external_id=cells["external_id"],
        )
        if entry.instructor and entry.instructor not in self.plan.instructors:
            self.plan.instructors[entry.instructor] = staff_named(entry.instructor)
        # Two lessons in a day can have the same words, so a repeat in one file is a second lesson.
        key = entry.student, entry.date, entry.text
        self.seen.update([key, entry.external_id])
        if entry.external_id and self.seen[entry.external_id] > 1:
            raise InputError(_("The external_id %s is on an earlier line too.") % entry.external_id)
        entry.identity = _hash((key, self.seen[key]), 12)
        self.plan.entries.append(entry)

    def _student(self, number: str, name: str) -> str:
        number = plain_number(number)
        if number not in self.students:
            if similar := self.unpadded.get(number.lstrip("0")):
                raise InputError(
                    _("Unknown student %(given)s. Is it %(known)s? Excel drops leading zeros.")
                    % {"given": number, "known": similar}
                )
            self.plan.new_students[number] = self.plan.new_students.get(number) or name
        return number

    def _grades(self, cells: dict[str, str]) -> dict[str, int | str]:
        known = self.codes.competencies.values()
        given = {code: cells[code] for code in known if cells.get(code)}
        for part in listed(cells["grades"]) if cells["grades"] else []:
            if part[:3].upper() not in known:
                raise InputError(_("“%s” is not a grade such as FPM=3.") % part)
            given[part[:3].upper()] = part[3:].strip(" =:：")
        return {code: _grade(text) for code, text in sorted(given.items())}


def _grade(text: str) -> int | str:
    if re.fullmatch(r"[1-5](?:[.,]0+)?", text):
        return int(text[0])
    if text.casefold() in UNOBSERVED:
        return NOT_OBSERVED
    raise InputError(_("“%s” is not a grade. A grade is 1 to 5, or “not observed”.") % text)


def _item_id(name: str) -> int | None:
    if not name:
        return None
    items = CourseItem.objects.filter(code__iexact=name) or CourseItem.objects.filter(titled(name))
    if len(items) != 1:
        raise InputError(_("“%s” is not the code or title of one course item.") % name)
    return items[0].pk
