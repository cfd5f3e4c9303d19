from argparse import ArgumentParser
from typing import Any

from aviation_eval import commands
from aviation_eval.tables.loading import LOADERS
from aviation_eval.tables.reading import Upload


class Command(commands.Command):
    help = "Load set-up data from CSV, XLSX or JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=LOADERS)
        parser.add_argument("file")

    def handle(self, *args: Any, kind: str, file: str, **options: Any) -> None:
        self.stdout.write(f"Rows loaded: {LOADERS[kind].load(Upload.open(file), None)}.")
