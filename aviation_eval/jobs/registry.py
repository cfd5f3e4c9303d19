"""Where the apps register their models and their kinds of background work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from aviation_eval.tables.reading import Upload

from .models import Job


@dataclass(frozen=True)
class ModelKind:
    name: str
    package: str  # has `model`, `training` and `evaluation`; only workers and commands import them
    starter: Path
    read_labelled: Callable[[Upload], list[Any]]

    def module(self, name: str) -> ModuleType:
        return import_module(f"{self.package}.{name}")


@dataclass(frozen=True)
class Work:
    rows: type[Job]
    # The slow part. It gets the claimed rows and the loaded model, and gives one result a row.
    compute: Callable[[Sequence[Any], Any], Sequence[Any]]
    # Runs in a transaction, on the (row, result) pairs whose lease and revision still hold.
    store: Callable[[Sequence[tuple[Any, Any]], Any], None]
    model: ModelKind | None = None
    batch_size: int = 1


MODELS: dict[str, ModelKind] = {}
WORK: list[Work] = []


def register(work: Work) -> None:
    WORK.append(work)
    if work.model:
        MODELS[work.model.name] = work.model
