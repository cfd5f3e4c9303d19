"""One process's share of the work: it claims rows, runs the models and reports that it lives."""

import logging
import os
import socket
import threading
import time
import traceback

from django.db import InterfaceError, OperationalError
from django.utils import timezone

from aviation_eval.errors import InputError
from aviation_eval.ml.bundle import ModelError

from . import queue
from .models import Priority, Worker
from .registry import WORK, Work
from .versions import Loaded, active_model

logger = logging.getLogger(__name__)
MODEL_RETRY_SECONDS = 15


class Runner:
    def __init__(self) -> None:
        self.name = f"{socket.gethostname()[:60]}:{os.getpid()}"
        self.stopping = threading.Event()
        self.download_percent: int | None = None
        self.problems: dict[str, tuple[str, float]] = {}  # by model: the message, when to retry
        self.device = ""
        self._lease = ""
        self._busy = threading.Lock()

    def beat(self) -> None:
        Worker.objects.update_or_create(
            name=self.name,
            defaults={
                "seen_at": timezone.now(),
                "device": self.device,
                "download_percent": self.download_percent,
                "problem": " ".join({message for message, _ in self.problems.copy().values()}),
            },
        )
        if lease := self._lease:
            queue.renew(lease)

    def warm_up(self) -> None:
        with self._busy:
            for work in WORK:
                self._model_for(work)
                self._drain(Priority.WAITING)

    def drain(self) -> None:
        """Work until nothing is left. A second caller returns at once."""
        if self._busy.acquire(blocking=False):
            try:
                self._drain(Priority.BULK)
            finally:
                self._busy.release()

    def work_in_foreground(self) -> None:
        self.drain()
        for message, _ in self.problems.values():
            raise ModelError(message)

    def _drain(self, down_to: int) -> None:
        while not self.stopping.is_set() and (work := self._most_urgent(down_to)):
            loaded = self._model_for(work)
            if (loaded or not work.model) and (rows := queue.claim(work, self.name)):
                self._process(work, rows, loaded)

    def _most_urgent(self, down_to: int) -> Work | None:
        waiting = []
        for work in WORK:
            priorities = queue.claimable(work).order_by("priority").values_list("priority")
            if not self._is_unavailable(work) and (first := priorities.first()):
                # Small batches first, so that one large import does not hold up the other kinds.
                waiting.append((first[0], work.batch_size, WORK.index(work)))
        return WORK[min(waiting)[2]] if waiting and min(waiting)[0] <= down_to else None

    def _is_unavailable(self, work: Work) -> bool:
        _, retry_at = self.problems.get(work.model.name if work.model else "", ("", 0))
        return time.monotonic() < retry_at

    def _model_for(self, work: Work) -> Loaded | None:
        if not work.model:
            return None
        try:
            loaded = active_model(work.model, self._on_download)
        except ModelError as error:
            logger.error("%s", error)
            self.problems[work.model.name] = str(error), time.monotonic() + MODEL_RETRY_SECONDS
            return None
        finally:
            self.download_percent = None
        self.problems.pop(work.model.name, None)
        self.device = str(loaded.model.network.encoder.model.device)
        return loaded

    def _on_download(self, percent: int) -> None:
        self.download_percent = percent

    def _process(self, work: Work, rows: list, loaded: Loaded | None) -> None:
        self._lease = rows[0].leased_to
        try:
            queue.finish(work, rows, work.compute(rows, loaded), loaded)
        except InputError as error:
            queue.release(work, rows, str(error), final=len(rows) == 1)
        except (OperationalError, InterfaceError):
            raise  # the database's fault, not the rows': their leases will run out
        except Exception as error:
            # An exception's message can quote a comment, so only its type and place are logged.
            where = "".join(traceback.format_tb(error.__traceback__))
            logger.error("%s in %s\n%s", type(error).__name__, work.rows.__name__, where)
            queue.release(work, rows, f"Processing failed ({type(error).__name__}).")
        finally:
            self._lease = ""
