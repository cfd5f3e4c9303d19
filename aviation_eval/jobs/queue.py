"""The queue, which is the job rows themselves: adding, claiming and finishing work."""

import logging
import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from kombu.exceptions import OperationalError

from aviation_eval.celery import app

from .models import Job, JobStatus, Priority
from .registry import WORK, Work

logger = logging.getLogger(__name__)
DRAIN_TASK = "aviation_eval.drain"
LEASE = timedelta(seconds=30)
MAX_ATTEMPTS = 3
UNLEASED = {"leased_to": "", "leased_until": None}
IMPATIENT = {"max_retries": 0, "socket_timeout": 0.1, "socket_connect_timeout": 0.1}


def enqueue(row: Job, priority: int = Priority.WAITING, *, revised: bool = True) -> None:
    """Save `row` as pending. Whatever a worker is doing with its earlier state is discarded."""
    row.status, row.priority, row.attempts, row.error = JobStatus.PENDING, priority, 0, ""
    row.leased_to, row.leased_until = "", None
    row.revision += bool(row.pk and revised)
    row.save()
    wake_workers()


def wake_workers() -> None:
    if settings.REDIS_URL:
        transaction.on_commit(_send_wake_up)


def _send_wake_up() -> None:
    try:
        with app.connection_for_write(transport_options=IMPATIENT) as connection:
            app.send_task(DRAIN_TASK, connection=connection, ignore_result=True)
    except OperationalError:
        logger.warning("Redis cannot be reached. Workers will find the work at their next sweep.")


def pending(work: Work) -> QuerySet[Job]:
    return work.rows._default_manager.filter(status=JobStatus.PENDING)


def claimable(work: Work) -> QuerySet[Job]:
    return pending(work).filter(Q(leased_until=None) | Q(leased_until__lt=timezone.now()))


def claim(work: Work, worker: str) -> list[Job]:
    """Lease the most urgent rows. One that has been tried before goes alone."""
    order = claimable(work).order_by("priority", "pk").values_list("pk", "priority", "attempts")
    candidates = list(order[: work.batch_size])
    if not candidates:
        return []
    first, priority, attempts = candidates[0]
    chosen = [first] if attempts else [pk for pk, *rest in candidates if rest == [priority, 0]]
    rows = claimable(work).filter(pk__in=chosen)
    if attempts >= MAX_ATTEMPTS:
        error = "The worker stopped each time it tried this item."
        rows.filter(attempts=attempts).update(status=JobStatus.FAILED, error=error, **UNLEASED)
        return []
    lease = f"{worker}/{time.monotonic_ns()}"
    # The attempt is counted now, because a row that kills the worker leaves no chance later.
    rows.update(leased_to=lease, leased_until=timezone.now() + LEASE, attempts=F("attempts") + 1)
    return list(pending(work).filter(pk__in=chosen, leased_to=lease).order_by("pk"))


def renew(lease: str) -> None:
    for work in WORK:
        pending(work).filter(leased_to=lease).update(leased_until=timezone.now() + LEASE)


def _still_held(work: Work, rows: Sequence[Job]) -> QuerySet[Job]:
    return pending(work).filter(pk__in=[row.pk for row in rows], leased_to=rows[0].leased_to)


@transaction.atomic
def finish(work: Work, rows: Sequence[Job], results: Sequence[Any], loaded: Any) -> None:
    locked = _still_held(work, rows).select_for_update().order_by("pk")
    current = set(locked.values_list("pk", "revision"))
    pairs = [pair for pair in zip(rows, results, strict=True) if _key(pair[0]) in current]
    _still_held(work, rows).filter(pk__in=[row.pk for row, _ in pairs]).update(
        status=JobStatus.READY, error="", **UNLEASED
    )
    work.store(pairs, loaded)


def _key(row: Job) -> tuple[int, int]:
    return row.pk, row.revision


def release(work: Work, rows: Sequence[Job], error: str, *, final: bool = False) -> None:
    """Give back rows whose processing raised. Those that are out of attempts fail for good."""
    held = _still_held(work, rows)
    spent = held if final else held.filter(attempts__gte=MAX_ATTEMPTS)
    spent.update(status=JobStatus.FAILED, error=error, **UNLEASED)
    held.update(**UNLEASED)
