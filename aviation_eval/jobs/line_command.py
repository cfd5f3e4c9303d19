"""Commands that read a file of items and print one JSON line for each."""

import json
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from typing import Any

from aviation_eval import commands
from aviation_eval.tables.items import Columns, read_items
from aviation_eval.tables.reading import Upload

from .registry import ModelKind
from .versions import active_model

CHUNK = 2000


class LineCommand(commands.Command):
    kind: ModelKind
    columns: Columns

    def check_item(self, item: dict[str, Any]) -> None:
        raise NotImplementedError

    def answer(self, model: Any, items: Sequence[dict[str, Any]]) -> Iterable[dict[str, Any]]:
        raise NotImplementedError

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="JSON Lines, CSV, XLSX or text; - for standard input")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        items = read_items(Upload.open(file), self.columns, self.check_item)
        model = active_model(self.kind).model
        for start in range(0, len(items), CHUNK):
            for answer in self.answer(model, items[start : start + CHUNK]):
                self.stdout.write(json.dumps(answer, ensure_ascii=False).translate(_LINE_BREAKS))
            if start + CHUNK < len(items):
                self.stderr.write(f"{start + CHUNK:,} of {len(items):,}")


# JSON allows these raw, but many readers split lines at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
