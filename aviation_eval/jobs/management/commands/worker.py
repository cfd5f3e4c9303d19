import warnings
from typing import Any

from celery.exceptions import SecurityWarning

from aviation_eval import commands
from aviation_eval.celery import app


class Command(commands.Command):
    help = "Run a Celery worker."

    def handle(self, *args: Any, **options: Any) -> None:
        from aviation_eval.jobs.tasks import runner

        # Celery's warning about root concerns pickled messages; ours are JSON and carry nothing.
        warnings.simplefilter("ignore", SecurityWarning)
        app.worker_main(
            [
                *("--quiet", "worker", "--pool=threads", "--concurrency=2", "--loglevel=WARNING"),
                *("--without-gossip", "--without-mingle", "--without-heartbeat"),
                f"--hostname={runner.name}",
            ]
        )
