from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from aviation_eval import commands
from aviation_eval.errors import InputError
from aviation_eval.school.accounts import reset_path
from aviation_eval.school.models import User


class Command(commands.Command):
    help = "Print the address on the site at which a user chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        user = User.objects.filter(username__iexact=username).first()
        if user is None:
            raise InputError(f"No user is called {username}.")
        self.stdout.write(settings.PUBLIC_URL + reset_path(user))
