"""Setting up the framework, phases and courses: built in, by hand, or from a table."""

import csv
import re
import tomllib
import unicodedata
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Max, Q
from django.utils.translation import gettext as _

from aviation_eval.errors import InputError
from aviation_eval.school.models import Action, AuditEntry, User
from aviation_eval.school.rosters import listed
from aviation_eval.tables.loading import Loader, choice

from ..ml.labels import STARTER, built_in_behaviours
from ..models import Behaviour, Competency, Course, CourseItem, Phase

BEYOND_THE_PAPER = ("FPA", "LTW", "WLM")
_CODE = re.compile(r"(?:([A-Z]{3})|(?:OB)? ?(\d)(?=\.))[. ]?(\d{1,3})")
YES_NO = {"true": "yes", "1": "yes", "是": "yes", "false": "no", "0": "no", "否": "no"}


@transaction.atomic
def install_built_ins(**signal: Any) -> None:
    """Fill a new database. After that the framework is the school's own."""
    if Competency.objects.exists():
        return
    with (STARTER / "competencies.csv").open(encoding="utf-8") as file:
        Competency.objects.bulk_create(Competency(**row) for row in csv.DictReader(file))
    Behaviour.objects.bulk_create(placed(Behaviour(**row)) for row in built_in_behaviours())

    syllabus = tomllib.loads((STARTER / "syllabus.toml").read_text(encoding="utf-8"))
    phases = {}
    for position, entry in enumerate(syllabus["phases"], 1):
        phases[position] = Phase.objects.create(position=position, **_titles(*entry["title"]))
        for *title, codes in entry["key_points"]:
            phases[position].key_points.create(**_titles(*title)).behaviours.set(codes.split())
    course = Course.objects.create(**_titles(*syllabus["course"]["title"]))
    for position, (*title, numbers, grade) in enumerate(syllabus["course"]["items"], 1):
        code = f"{syllabus['course']['code']}-{position:02}"
        item = course.items.create(
            position=position, code=code, expected_grade=grade, **_titles(*title)
        )
        item.phases.set(phases[number] for number in numbers)


def _titles(english: str, chinese: str) -> dict[str, str]:
    return {"title_en": english, "title_zh": chinese}


def placed(behaviour: Behaviour) -> Behaviour:
    """Fill in the competency and number that the code spells."""
    competency, number = behaviour.code.split(".")
    behaviour.competency_id, behaviour.number = competency, int(number)
    return behaviour


class Codes:
    """Reads behaviour codes as people write them: FPM.2, fpm 2, or ICAO's OB 4.2."""

    def __init__(self) -> None:
        self.competencies = dict(Competency.objects.values_list("number", "code"))
        self.known = set(Behaviour.objects.values_list("code", flat=True))

    def spelled(self, text: str) -> str:
        if match := _CODE.fullmatch(unicodedata.normalize("NFKC", text).strip().upper()):
            competency = match[1] or self.competencies.get(int(match[2]))
            if competency in self.competencies.values():
                return f"{competency}.{int(match[3])}"
        raise InputError(_("“%s” is not a behaviour code such as FPM.2 or OB 4.2.") % text[:40])

    def existing(self, text: str) -> str:
        if (code := self.spelled(text)) not in self.known:
            raise InputError(_("The framework has no behaviour %s.") % code)
        return code

    def labels(self, cell: str) -> list[tuple[str, str]]:
        """The (code, sign) pairs in a cell such as `FPM.2-; COM.9`."""
        cell = re.sub("[−–—]", "-", unicodedata.normalize("NFKC", cell))
        cell = re.sub(r"(?<=[\d+-]) +(?=[A-Za-z])", ";", cell)
        return [
            (self.existing(part.rstrip("+- ")), part[-1] if part[-1] in "+-" else "")
            for part in listed(cell)
        ]


@transaction.atomic
def use_paper_framework(admin: User, narrow: bool) -> None:
    """Retire, or bring back, the three competencies that ICAO has beyond the paper's six."""
    Behaviour.objects.filter(competency__in=BEYOND_THE_PAPER).update(retired=narrow)
    after = {"retired" if narrow else "in use": BEYOND_THE_PAPER}
    AuditEntry.objects.create(actor=admin, action=Action.SETUP, after=after)


def _save_checked(row: models.Model, values: dict[str, Any]) -> None:
    for field, value in values.items():
        if value != "":
            setattr(row, field, value)
    try:
        row.full_clean()
    except ValidationError as error:
        field, problems = next(iter(error.message_dict.items()))
        raise InputError(f"{field}: {problems[0]}") from error
    row.save()


def _load_behaviour(row: dict[str, str], actor: User | None) -> None:
    titles = _titles(row["title"], row["title_zh"])
    if competency := Competency.objects.filter(code=row["code"].upper()).first():
        return _save_checked(competency, titles)
    code = Codes().spelled(row["code"])
    behaviour = Behaviour.objects.filter(code=code).first() or placed(Behaviour(code=code))
    retired = row["retired"] and choice(row["retired"], ["yes", "no"], YES_NO) == "yes"
    _save_checked(behaviour, {**titles, "description": row["description"], "retired": retired})


def titled(title: str) -> Q:
    return Q(title_en__iexact=title) | Q(title_zh=title)


def _load_course_item(row: dict[str, str], actor: User | None) -> None:
    course = Course.objects.filter(titled(row["course"])).first() or Course(title_en=row["course"])
    _save_checked(course, {})
    last = course.items.aggregate(last=Max("position"))["last"] or 0
    item = CourseItem.objects.filter(code=row["code"]).first()
    item = item or CourseItem(code=row["code"], course=course, position=last + 1)
    if item.course != course:
        raise InputError(_("The code %s belongs to another course.") % item.code)
    values = {**_titles(row["title"], row["title_zh"]), "expected_grade": row["expected_grade"]}
    _save_checked(item, values)
    phases = {name: Phase.objects.filter(titled(name)).first() for name in listed(row["phases"])}
    if unknown := [name for name, phase in phases.items() if not phase]:
        raise InputError(_("Unknown phase: %s.") % unknown[0])
    if phases:
        item.phases.set(filter(None, phases.values()))


TITLE_COLUMNS = {"title": ("title_en", "wording", "英文名称"), "title_zh": ("中文名称", "名称")}
LOADERS = {
    "framework": Loader(
        {
            "code": ("behaviour", "behavior", "ob", "代码"),
            **TITLE_COLUMNS,
            "description": ("说明",),
            "retired": ("停用",),
        },
        ["code"],
        _load_behaviour,
    ),
    "courses": Loader(
        {
            "course": ("课程",),
            "code": ("item", "代码"),
            **TITLE_COLUMNS,
            "phases": ("阶段",),
            "expected_grade": ("期望等级",),
        },
        ["course", "code", "title"],
        _load_course_item,
    ),
}
