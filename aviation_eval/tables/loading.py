"""Loading a table of set-up data, whole or not at all."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from aviation_eval.errors import InputError, check_text

from .items import at_line, numbered_items
from .reading import Columns, Upload, cell_text


@dataclass(frozen=True)
class Loader:
    columns: Columns
    required: Sequence[str]
    load_row: Callable[[dict[str, str], Any], None]  # gets every column, and who is loading

    @transaction.atomic
    def load(self, upload: Upload, actor: Any) -> int:
        items = list(numbered_items(upload, self.columns, self.required))
        for line, item in items:
            with at_line(line):
                row = {field: cell_text(item.get(field)).strip() for field in self.columns}
                for field, text in row.items():
                    check_text(text, field, 2000, allow_empty=field not in self.required)
                self.load_row(row, actor)
        return len(items)


# What `load_table` and the set-up page offer. Each app adds its own when it starts.
LOADERS: dict[str, Loader] = {}


def choice(text: str, allowed: Sequence[str], others: Mapping[str, str]) -> str:
    """`text` as one of `allowed`, given in any case or by one of its other names."""
    value = others.get(text.casefold(), text.casefold())
    if value not in allowed:
        raise InputError(
            _("“%(text)s” is not one of: %(allowed)s.")
            % {"text": text[:40], "allowed": ", ".join(allowed)}
        )
    return value
