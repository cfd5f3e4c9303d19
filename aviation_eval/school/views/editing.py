"""The page that shows one form."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from aviation_eval.web import bound, submit

from ..access import SignedInRequest
from ..audit import save_form
from ..models import Action


def form_page(
    request: HttpRequest,
    form: Any,
    action: Callable[[Any], HttpResponse],
    title: object,
    template: str = "form.html",
    **context: Any,
) -> HttpResponse:
    return submit(form, action) or render(
        request, template, {"form": form, "title": title, **context}
    )


def edit_page(
    request: SignedInRequest,
    form_class: type[forms.ModelForm],
    instance: Any,
    title: object,
    back: str,
    action: Action = Action.SETUP,
    **context: Any,
) -> HttpResponse:
    def save(form: forms.ModelForm) -> HttpResponse:
        save_form(form, request.user, action)
        messages.success(request, _("Saved."))
        return redirect(back)

    return form_page(request, bound(form_class, request, instance=instance), save, title, **context)
