import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction

from aviation_eval import commands
from aviation_eval.errors import InputError
from aviation_eval.school import accounts, students
from aviation_eval.school.models import Role, Student


class Command(commands.Command):
    help = "Add a user, and print a link with which they choose a password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--role", choices=Role.values, default=Role.INSTRUCTOR)
        parser.add_argument("--name", default="", help="the full name")
        parser.add_argument("--student", help="a student's number (default: the username)")
        parser.add_argument("--password-stdin", action="store_true", help="read the password")
        parser.add_argument("--print-token", action="store_true", help="print an API token last")

    @transaction.atomic
    def handle(self, *args: Any, username: str, role: str, name: str, **options: Any) -> None:
        student = None
        if options["student"]:
            if role != Role.STUDENT:
                raise InputError("--student goes with --role student.")
            student = students.student_numbered(options["student"])
        elif role == Role.STUDENT:
            student = Student.objects.filter(number=students.plain_number(username)).first()
        user = accounts.create_user(None, username, role, name, student)
        if options["password_stdin"]:
            password = sys.stdin.readline().rstrip("\r\n")
            try:
                validate_password(password, user)
            except ValidationError as error:
                raise InputError(" ".join(error.messages)) from error
            user.set_password(password)
            user.save()
        else:
            link = settings.PUBLIC_URL + accounts.reset_path(user)
            self.stdout.write(f"{username} chooses a password at this address on the site: {link}")
        if options["print_token"]:
            self.stdout.write(accounts.new_token(user))
