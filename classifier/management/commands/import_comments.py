from argparse import ArgumentParser
from typing import Any

from aviation_eval import commands
from aviation_eval.errors import InputError
from aviation_eval.jobs.runner import Runner
from aviation_eval.tables.dates import ORDERS, AmbiguousDates
from aviation_eval.tables.reading import Upload, match_columns, read_table
from classifier.imports.applying import apply
from classifier.imports.planning import REQUIRED, Options, columns, plan


class Command(commands.Command):
    help = "Import comments from CSV, XLSX or JSON Lines: all of the rows, or none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file")
        parser.add_argument("--create-students", action="store_true", help="add unknown students")
        parser.add_argument("--dates", choices=ORDERS, default="", help="how to read 03/04/2026")
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="FIELD=HEADER",
            help="read a field from a column with another name",
        )
        parser.add_argument("--dry-run", action="store_true", help="check the file, store nothing")
        parser.add_argument(
            "--label", action="store_true", help="run the model now, in this process"
        )

    def handle(self, *args: Any, file: str, column: list[str], **given: Any) -> None:
        known = dict(columns())
        renamed = {field: (header,) for field, _, header in (x.partition("=") for x in column)}
        if unknown := renamed.keys() - known.keys():
            raise InputError(f"--column knows no field {min(unknown)}. Use: {', '.join(known)}.")
        table = read_table(Upload.open(file), known | renamed, REQUIRED)
        mapping = match_columns(table.headers, known)
        for field, (header,) in renamed.items():
            if not (found := match_columns(table.headers, {header: ()})):
                raise InputError(f"No column is named {header}.")
            mapping = {k: at for k, at in mapping.items() if at != found[header]}
            mapping[field] = found[header]
        options = Options(mapping, given["dates"], given["create_students"])
        try:
            checked = plan(table, options, lambda count: self.stderr.write(f"Checked {count:,}"))
        except AmbiguousDates as error:
            raise InputError(
                f"{error} Add --dates day-first, month-first or year-first."
            ) from error
        if checked.new_students and not options.create_students:
            self.stderr.write("To have unknown students created, add --create-students.")
        checked.require_clean(options)
        if ignored := [x for at, x in enumerate(table.headers) if x and at not in mapping.values()]:
            self.stderr.write(f"Columns not imported: {', '.join(ignored)}")
        if given["dry_run"]:
            self.stdout.write(f"{len(checked.entries):,} rows can be imported.")
            return
        result = apply(checked, None)
        self.stdout.write(
            f"{result.added:,} added, {result.amended:,} amended, {result.unchanged:,} unchanged, "
            f"{result.students_created:,} students created."
        )
        if given["label"]:
            Runner().work_in_foreground()
        elif result.added or result.amended:
            self.stderr.write("A worker will label the comments. To do it here, add --label.")
