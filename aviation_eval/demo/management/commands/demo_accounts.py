from typing import Any

from aviation_eval import commands
from aviation_eval.demo.context import PASSWORD_FILE, is_demo
from aviation_eval.demo.people import create_people
from aviation_eval.errors import InputError
from aviation_eval.home import stored_secret
from aviation_eval.school.models import Student, User


class Command(commands.Command):
    help = "Used by `serve --demo`: add the invented people to an empty school."

    def handle(self, *args: Any, **options: Any) -> None:
        is_empty = not (User.objects.exists() or Student.objects.exists())
        if not is_empty and not is_demo():
            raise InputError("This school has data of its own. Run: aviation-eval serve --demo")
        password = stored_secret(PASSWORD_FILE, 9)
        if is_empty:
            create_people(password)
        self.stdout.write(f"Demo users: admin, instructor, student. Password: {password}")
