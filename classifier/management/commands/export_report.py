import sys
from argparse import ArgumentParser
from datetime import date
from typing import Any

from aviation_eval import commands
from aviation_eval.errors import InputError
from aviation_eval.jobs.models import JobStatus
from aviation_eval.school.models import Cohort, Role, Student, User
from aviation_eval.tables.writing import FORMATS, csv_chunks, write_xlsx
from classifier.models import Comment, CourseItem, Phase
from classifier.reports.scope import Scope
from classifier.reports.tables import REPORTS

FILTERS: dict[str, tuple[Any, str]] = {
    "cohort": (Cohort, "name"),
    "item": (CourseItem, "code"),
    "phase": (Phase, "title_en"),
    "instructor": (User, "username"),
    "student": (Student, "number"),
}


class Command(commands.Command):
    help = "Write a report to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("report", choices=REPORTS)
        parser.add_argument("--format", choices=FORMATS, default="csv")
        for name, (_, field) in FILTERS.items():
            parser.add_argument(f"--{name}", metavar=field.upper())
        for name in ("--since", "--until"):
            parser.add_argument(name, type=date.fromisoformat, metavar="YYYY-MM-DD")
        parser.add_argument("--suggested", action="store_true", help="count suggestions in rates")
        parser.add_argument("--bom", action="store_true", help="start the CSV as Excel needs it")

    def handle(self, *args: Any, report: str, **options: Any) -> None:
        filters = {name: options[name] for name in ("since", "until", "suggested")}
        for name, (model, field) in FILTERS.items():
            if options[name]:
                filters[name] = model.objects.filter(**{field: options[name]}).first()
                if filters[name] is None:
                    raise InputError(f"Unknown {name}: {options[name]}.")
        if waiting := Comment.objects.filter(status=JobStatus.PENDING).count():
            self.stderr.write(f"{waiting:,} comments are still waiting for a worker.")
        table = REPORTS[report](Scope(User(role=Role.ADMIN), **filters))
        if options["format"] == "xlsx":
            write_xlsx(table, sys.stdout.buffer)
            return
        self.stdout.write("\ufeff" if options["bom"] else "", ending="")
        for chunk in csv_chunks(table):
            self.stdout.write(chunk, ending="")
