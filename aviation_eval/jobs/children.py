"""The processes that `serve` runs beside the site."""

import logging
import os
import subprocess
import sys
import threading

logger = logging.getLogger(__name__)
RESTART_SECONDS = 2


class Child(threading.Thread):
    """Runs a command, again whenever it dies."""

    def __init__(self, command: str, *, until_success: bool = False) -> None:
        super().__init__(daemon=True)
        self.command = command
        self.until_success = until_success
        self.stopping = threading.Event()
        self.process = self._spawn()
        self.start()

    def _spawn(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            # -P: a folder named like one of our packages must not be imported from the cwd.
            [sys.executable, "-P", "-m", "aviation_eval", self.command],
            env={**os.environ, "AVIATION_EVAL_PARENT": str(os.getpid()), **_import_path()},
        )

    def run(self) -> None:
        while self.process.wait() or not self.until_success:
            if self.stopping.wait(RESTART_SECONDS):
                return
            logger.warning("The %s process ended. Starting it again.", self.command)
            self.process = self._spawn()

    def stop(self) -> None:
        self.stopping.set()
        self.process.terminate()
        try:
            self.process.wait(5)
        except subprocess.TimeoutExpired:
            self.process.kill()


def _import_path() -> dict[str, str]:
    return {"PYTHONPATH": os.pathsep.join(sys.path)}
