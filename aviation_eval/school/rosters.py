"""Loading students and staff from a table. Rows are added or updated; none is removed."""

import re

from django.db import transaction
from django.utils.translation import gettext as _

from aviation_eval.errors import InputError, check_text
from aviation_eval.tables.loading import Loader, choice

from . import accounts, students
from .models import Cohort, Role, Student, StudentStatus, User

STUDENT_NUMBER = ("student number", "student no", "student id", "学号", "学员编号", "學號")
STATUSES = {"在训": "active", "在读": "active", "毕业": "graduated", "停飞": "withdrawn"}
ROLES = {"管理员": "admin", "教员": "instructor"}


def listed(cell: str) -> list[str]:
    return [part.strip() for part in re.split(r"[;,|、，；\n]", cell) if part.strip()]


def staff_named(name: str) -> User | None:
    staff = User.objects.staff()
    found = staff.filter(username__iexact=name) or staff.filter(name__iexact=name)
    if len(found) > 1:
        raise InputError(_("More than one instructor is called %s. Use the username.") % name)
    return found[0] if found else None


def _cohort(name: str) -> Cohort:
    return Cohort.objects.get_or_create(name=check_text(name, _("The cohort"), 100))[0]


@transaction.atomic
def _load_student(row: dict[str, str], actor: User | None) -> None:
    number = students.plain_number(row["number"])
    student = Student.objects.filter(number=number).first()
    student = student or students.create_student(actor, number, row["name"])
    student.name = check_text(row["name"], _("The name"), 200, allow_empty=True) or student.name
    if row["cohort"]:
        student.cohort = _cohort(row["cohort"])
    if row["status"]:
        student.status = choice(row["status"], StudentStatus.values, STATUSES)
    student.save()
    for name in listed(row["instructors"]):
        if not (instructor := staff_named(name)):
            raise InputError(_("Unknown instructor: %s. Load the staff first.") % name)
        student.instructors.add(instructor)


def _load_staff(row: dict[str, str], actor: User | None) -> None:
    role = choice(row["role"] or Role.INSTRUCTOR, [Role.INSTRUCTOR, Role.ADMIN], ROLES)
    user = User.objects.filter(username__iexact=row["username"]).first()
    user = user or accounts.create_user(actor, row["username"], role, row["name"])
    if user.is_student or (row["role"] and user.role != role):
        raise InputError(_("%s has another role. Change roles on the Users page.") % user.username)
    user.name = check_text(row["name"], _("The name"), 200, allow_empty=True) or user.name
    user.save()
    user.cohort_set.add(*map(_cohort, listed(row["cohorts"])))


LOADERS = {
    "students": Loader(
        {
            "number": (*STUDENT_NUMBER, "student"),
            "name": ("student name", "full name", "姓名"),
            "cohort": ("class", "班级", "批次"),
            "status": ("状态",),
            "instructors": ("instructor", "教员"),
        },
        ["number"],
        _load_student,
    ),
    "staff": Loader(
        {
            "username": ("login", "用户名"),
            "name": ("full name", "姓名"),
            "role": ("角色",),
            "cohorts": ("cohort", "班级"),
        },
        ["username"],
        _load_staff,
    ),
}
