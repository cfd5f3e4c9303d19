"""The `aviation-eval` command."""

import io
import os
import sys

from django.core.management import execute_from_command_line

from .home import data_folder, private_file


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "aviation_eval.settings"
    if sys.argv[1:2] == ["serve"] and "--demo" in sys.argv:
        # Decided before the settings load, so that invented data never meets a school's own.
        os.environ["AVIATION_EVAL_HOME"] = str(data_folder() / "demo")
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("REDIS_URL", None)
    try:
        private_file("secret-key")
    except OSError as error:
        sys.exit(f"The data folder cannot be used: {error}. Set AVIATION_EVAL_HOME to another.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    execute_from_command_line(["aviation-eval", *sys.argv[1:]])
