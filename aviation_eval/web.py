"""What the pages' views have in common."""

from collections.abc import Callable
from typing import Any, TypeVar

from django import forms
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from .errors import InputError

PAGE_SIZE = 50
Form = TypeVar("Form", bound=forms.BaseForm)


def plain(message: str, status: int = 200) -> HttpResponse:
    return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: Any, view_func: Callable[..., Any]) -> Any:
        # A script would follow the redirect and take the sign-in page for a saved comment.
        if request.htmx:
            return plain(_("You are signed out. Reload the page and sign in to go on."), 401)
        if request.method == "POST":
            # Back to the page with the button. The sign-in view checks that it is one of ours.
            return redirect_to_login(request.headers.get("Referer", "/"))
        return super().handle_no_permission(request, view_func)


class ShowInputErrors(MiddlewareMixin):
    def process_exception(self, request: Any, error: Exception) -> HttpResponse | None:
        if not isinstance(error, InputError):
            return None
        if request.htmx:
            return plain(str(error), error.status)
        return render(request, "refused.html", {"message": str(error)}, status=error.status)


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The values of a form that has no page of its own on which to show its errors."""
    if not form.is_valid():
        field = next(field for field in form if field.errors)
        raise InputError(f"{field.label}: {field.errors[0]}")
    return form.cleaned_data


def bound(form: type[Form], request: HttpRequest, **options: Any) -> Form:
    if request.method == "POST":
        return form(request.POST, request.FILES, **options)
    return form(**options)


def submit(form: Form, action: Callable[[Form], HttpResponse]) -> HttpResponse | None:
    """Run `action` on a valid form. If it refuses, the form keeps what was typed and says why."""
    if form.is_valid():
        try:
            return action(form)
        except InputError as error:
            form.add_error(None, str(error))
    return None


def page_of(request: HttpRequest, rows: Any) -> Page:
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%d")
