"""Refusals that every door (page, API, command) shows to the user as they are."""

import re

from django.utils.translation import gettext as _


class InputError(Exception):
    status = 400


class Forbidden(InputError):
    status = 403


class Conflict(InputError):
    """The record is no longer in the state that the request assumed."""

    status = 409


def check_text(text: object, what: str, limit: int, *, allow_empty: bool = False) -> str:
    """Return `text` if it can be stored and read. `what` names it in the message."""
    if text is None:
        problem = _("%(what)s is missing.")
    elif not isinstance(text, str):
        problem = _("%(what)s must be text.")
    elif len(text) > limit:
        problem = _("%(what)s has %(length)s characters; the limit is %(limit)s.")
    elif "\0" in text:
        problem = _("%(what)s contains a NUL byte, which cannot be stored.")
    elif re.search("[\ud800-\udfff]", text):
        problem = _("%(what)s contains half of a Unicode surrogate pair.")
    elif not text.strip() and not allow_empty:
        problem = _("%(what)s is empty.")
    else:
        return text
    length = len(text) if isinstance(text, str) else 0
    raise InputError(problem % {"what": what, "length": f"{length:,}", "limit": f"{limit:,}"})
