"""Runs the product as a school does: real processes, on a database of their own."""

import json
import os
import re
import signal
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import psycopg

ROOT = Path(__file__).parent.parent
PASSWORD = "only-for-these-tests"


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return result


class Site(ExitStack):
    def __init__(self, folder, program=(sys.executable, str(ROOT / "manage.py")), **environment):
        super().__init__()
        self.folder, self.program = folder, program
        self.environment = os.environ | {"AVIATION_EVAL_HOME": str(folder / "home")}
        if server := os.environ["DATABASE_URL"]:
            name = f"site_{uuid.uuid4().hex}"
            connection = self.enter_context(psycopg.connect(server, autocommit=True))
            connection.execute(f"CREATE DATABASE {name}")
            self.callback(connection.execute, f"DROP DATABASE {name} WITH (FORCE)")
            self.environment["DATABASE_URL"] = urlsplit(server)._replace(path=f"/{name}").geturl()
        self.environment |= environment

    def run(self, *arguments, stdin=""):
        return subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )

    def start(self, *arguments):
        log = self.folder / f"{arguments[0]}.log"
        process = subprocess.Popen(
            [*self.program, *arguments],
            env=self.environment,
            cwd=self.folder,
            stdout=self.enter_context(log.open("w")),
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self.callback(self.kill, process)
        return process, log

    @staticmethod
    def kill(process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def serve(self, *options):
        self.server, self.log = self.start("serve", "--port", "0", *options)

        def announced():
            assert self.server.poll() is None, self.log.read_text()
            return re.search(r"is at (\S+)/\n.*\n.*\n", self.log.read_text())

        self.url = wait_for(announced)[1]

    def start_worker_if_separate(self):
        if self.environment["REDIS_URL"]:
            self.start("worker")

    def wait_for_models(self):
        # The first run downloads the encoder.
        wait_for(lambda: self.request("/healthz")[1]["models_ready"], 1200)

    def add_user(self, name, role, *options):
        done = self.run(
            *("create_user", name, "--role", role, "--password-stdin", "--print-token", *options),
            stdin=PASSWORD,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()[-1]

    def request(self, path, token="", body=None, method=None):
        headers = {"Content-Type": "application/json", "Authorization": f"Token {token}"}
        data = None if body is None else json.dumps(body).encode()
        try:
            reply = build_opener(ProxyHandler({})).open(
                Request(self.url + path, data, headers, method=method), timeout=60
            )
        except HTTPError as error:
            reply = error
        with reply:
            text = reply.read().decode()
            return reply.status, json.loads(text) if "json" in reply.headers[
                "Content-Type"
            ] else text

    def api(self, path, token, body=None, method=None):
        status, answer = self.request(f"/api/v1/{path}", token, body, method)
        assert status in (200, 201), answer
        return answer

    def processed(self, path, token):
        wait_for(lambda: self.api(path, token)["status"] != "pending")
        return self.api(path, token)
