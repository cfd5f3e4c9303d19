"""An import made in the browser: the stored file, and the worker's part in it."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from aviation_eval.jobs.models import JobStatus, Priority
from aviation_eval.jobs.queue import enqueue
from aviation_eval.school.models import User
from aviation_eval.tables.reading import Table, Upload, read_table

from ..models import Comment, Import
from .applying import apply
from .planning import REQUIRED, Options, Plan, columns, plan

KEPT_FOR = timedelta(days=1)


def table_of(row: Import) -> Table:
    return read_table(Upload(row.name, bytes(row.data)), columns(), REQUIRED)


def receive(user: User, upload: Upload) -> Import:
    rows = len(read_table(upload, columns(), REQUIRED).rows)
    discard_files(older_than=KEPT_FOR)
    return Import.objects.create(
        name=upload.name, data=upload.data, rows=rows, uploaded_by=user, status=JobStatus.READY
    )


def discard_files(older_than: timedelta = timedelta(), **signal: Any) -> None:
    """Previews and failed imports still hold what was written about students."""
    unfinished = Import.objects.filter(result__isnull=True).exclude(status=JobStatus.PENDING)
    unfinished.filter(at__lte=timezone.now() - older_than).only("pk").delete()


@transaction.atomic
def start(row: Import, options: Options) -> None:
    row = Import.objects.select_for_update().get(pk=row.pk)
    if not row.is_pending and row.result is None:
        row.options, row.rows_checked = asdict(options), 0
        enqueue(row, Priority.BULK)


def compute(rows: Sequence[Import], loaded: None) -> list[Plan]:
    (row,) = rows
    options = Options(**row.options)
    stored = Import.objects.filter(pk=row.pk)
    checked = plan(table_of(row), options, lambda count: stored.update(rows_checked=count))
    checked.require_clean(options)
    return [checked]


def store(pairs: Sequence[tuple[Import, Plan]], loaded: None) -> None:
    for row, checked in pairs:
        result = asdict(apply(checked, row.uploaded_by))
        Import.objects.filter(pk=row.pk).update(result=result, data=b"", rows_checked=row.rows)


def labelled(row: Import) -> int:
    """How many of the comments that an import added have been through the model."""
    added = (row.result["first_lesson"], row.result["last_lesson"])
    waiting = Comment.objects.filter(status=JobStatus.PENDING, priority=Priority.BULK)
    return max(row.result["added"] - waiting.filter(lesson__id__range=added).count(), 0)
