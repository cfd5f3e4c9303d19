"""The base of every command: no prior set-up needed, and refusals without a traceback."""

import os
import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from .errors import InputError
from .home import private_file
from .ml.bundle import ModelError

MIGRATION_LOCK = 7340


class Command(BaseCommand):
    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            migrate()
            return super().execute(*args, **options)
        except (InputError, ModelError) as error:
            raise CommandError(str(error)) from error
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error
        except BrokenPipeError:
            # The reader left early, as `head` does. Python would complain again when it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)


def migrate() -> None:
    """Bring the database up to date, one process at a time."""
    with FileLock(private_file("migrate.lock"), mode=0o600):
        _on_postgresql("SELECT pg_advisory_lock(%s)")
        try:
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        finally:
            _on_postgresql("SELECT pg_advisory_unlock(%s)")


def _on_postgresql(statement: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(statement, [MIGRATION_LOCK])


def read_file(name: str, limit: int) -> bytes:
    """A file's bytes, or standard input's for `-`. It stops just past `limit`."""
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from error
