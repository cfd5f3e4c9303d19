"""The demo's staff and students. All are invented."""

from django.contrib.auth.hashers import make_password
from django.db import transaction

from aviation_eval.school.accounts import create_user
from aviation_eval.school.models import Cohort, Role, StudentStatus
from aviation_eval.school.students import create_student

INSTRUCTORS = {
    "instructor": "Dana Example",
    "sample": "Robin Sample",
    "model": "Kim Mockford",
    "shili": "施例",
}
STUDENTS = [
    "Alex Alfa",
    "Bea Bravo",
    "Cai Charlie",
    "Dev Delta",
    "Eva Echo",
    "Finn Foxtrot",
    "Gia Golf",
    "Hal Hotel",
    "Ida India",
    "Jo Juliett",
    "Kai Kilo",
    "Lu Lima",
    "Max Mike",
    "Nia November",
    "Omar Oscar",
    "Pia Papa",
    "Quinn Quebec",
    "Rae Romeo",
    "Sol Sierra",
    "Tom Tango",
    "Uma Uniform",
    "Vik Victor",
    "赵甲",
    "钱乙",
    "孙丙",
    "李丁",
    "周戊",
    "吴己",
    "郑庚",
    "王辛",
]


@transaction.atomic
def create_people(password: str) -> None:
    admin = create_user(None, "admin", Role.ADMIN, "Ash Placeholder")
    staff = [create_user(None, login, Role.INSTRUCTOR, name) for login, name in INSTRUCTORS.items()]
    cohorts = [Cohort.objects.create(name=name) for name in ("Spring", "Summer", "中文班")]
    for cohort, teachers in zip(cohorts, (staff[:2], staff[1:3], staff[3:]), strict=True):
        cohort.instructors.set(teachers)
    students = [
        create_student(admin, f"{index + 1:04}", name, cohort=cohorts[index // 11])
        for index, name in enumerate(STUDENTS)
    ]
    students[10].status = StudentStatus.GRADUATED
    students[10].save()
    student = create_user(None, "student", Role.STUDENT, students[0].name, students[0])
    hashed = make_password(password)
    for user in (admin, staff[0], student):
        user.password = hashed
        user.save()
