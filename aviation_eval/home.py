"""The data folder and the secret key in it."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def data_folder() -> Path:
    chosen = os.environ.get("AVIATION_EVAL_HOME")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("aviation-eval")


def private_file(name: str) -> Path:
    """A file in the data folder that only its owner can read, created empty if it is missing."""
    folder = data_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / name
    if not path.exists():
        path.touch(mode=0o600)
    return path


def stored_secret(name: str, size: int = 48) -> str:
    path = private_file(name)
    with FileLock(private_file("secrets.lock"), mode=0o600):
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(size))
        return path.read_text()
