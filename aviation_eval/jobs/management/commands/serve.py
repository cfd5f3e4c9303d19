import signal
import socket
import sys
from argparse import ArgumentParser
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from aviation_eval import commands
from aviation_eval.jobs.children import Child
from aviation_eval.school.accounts import setup_path
from aviation_eval.tables.reading import MAX_BYTES


class Command(commands.Command):
    help = "Start the site, and a worker unless REDIS_URL is set."

    def add_arguments(self, parser: ArgumentParser) -> None:
        # The data folder is chosen from the exact word --demo, before the arguments are parsed.
        parser.allow_abbrev = False
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--demo", action="store_true", help="use an invented school")

    def handle(self, *args: Any, host: str, port: int, demo: bool, **options: Any) -> None:
        try:
            listener = socket.create_server((host, port), backlog=1024)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}. Try --port.") from error
        if host not in settings.ALLOWED_HOSTS and not settings.PUBLIC_URL:
            settings.ALLOWED_HOSTS.append("*")
        server = create_server(
            get_wsgi_application(),
            sockets=[listener],
            threads=8,
            connection_limit=500,
            max_request_body_size=2 * MAX_BYTES,
            url_scheme="https" if settings.SESSION_COOKIE_SECURE else "http",
        )
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        address = settings.PUBLIC_URL or f"http://{host}:{listener.getsockname()[1]}"
        with ExitStack() as children:
            if demo:
                call_command("demo_accounts")
                children.callback(Child("demo_history", until_success=True).stop)
            if not settings.REDIS_URL:
                children.callback(Child("worker").stop)
            self.stdout.write(f"Aviation Eval is at {address}/")
            self.stdout.write(f"Its data folder is {settings.DATA_FOLDER}")
            if path := setup_path():
                self.stdout.write(f"Create the admin account at {address}{path}")
            else:
                self.stdout.write(
                    "Sign in there. Lost password? Run: aviation-eval reset_link NAME"
                )
            if settings.REDIS_URL:
                self.stdout.write("REDIS_URL is set, so start workers with: aviation-eval worker")
            self.stdout.flush()
            server.run()
