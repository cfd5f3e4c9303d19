"""The Celery side of a worker: the wake-up task, the sweep and the heartbeat."""

import logging
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from celery import bootsteps
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from aviation_eval.celery import app

from .models import Worker
from .queue import DRAIN_TASK
from .runner import Runner

logger = logging.getLogger(__name__)
BEAT_SECONDS = 2
# With no broker, the sweep is all that wakes a worker.
SWEEP_SECONDS = 1 if settings.REDIS_URL else 0.05

runner = Runner()


def _survive(action: Callable[[], None]) -> None:
    try:
        action()
    except DatabaseError as error:
        logger.warning("The database cannot be used (%s); trying again.", type(error).__name__)
        connection.close()
        runner.stopping.wait(1)


@app.task(name=DRAIN_TASK)
def drain() -> None:
    _survive(runner.drain)


class Timers(bootsteps.StartStopStep):
    """Threads, and not Celery's timer, which stands still while the broker is down."""

    def start(self, parent: Any) -> None:
        for target in (self._heartbeat, self._sweep):
            threading.Thread(target=self._or_exit, args=[target], daemon=True).start()

    def stop(self, parent: Any) -> None:
        runner.stopping.set()
        with suppress(DatabaseError):
            Worker.objects.filter(name=runner.name).delete()

    terminate = stop

    @staticmethod
    def _or_exit(target: Callable[[], None]) -> None:
        try:
            target()
        except Exception:
            # Better dead and restarted than alive and doing nothing.
            logger.exception("The worker cannot go on.")
            os._exit(1)

    def _heartbeat(self) -> None:
        parent = os.environ.get("AVIATION_EVAL_PARENT")
        while not runner.stopping.is_set():
            _survive(runner.beat)
            if parent and int(parent) != os.getppid():
                os.kill(os.getpid(), signal.SIGTERM)
            runner.stopping.wait(BEAT_SECONDS)

    def _sweep(self) -> None:
        _survive(runner.warm_up)
        while not runner.stopping.wait(SWEEP_SECONDS):
            drain()


app.steps["worker"].add(Timers)
