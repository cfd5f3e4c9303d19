from django.conf import settings
from django.http import HttpRequest

from aviation_eval.errors import InputError

PASSWORD_FILE = "demo-password"


def is_demo() -> bool:
    return (settings.DATA_FOLDER / PASSWORD_FILE).exists()


def require_demo() -> None:
    if not is_demo():
        raise InputError("This is not a demo's data folder. Run: aviation-eval serve --demo")


def demo(request: HttpRequest) -> dict[str, bool]:
    return {"is_demo": is_demo()}
