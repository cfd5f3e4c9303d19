"""Guards for views. What a role may not see does not exist for it: the answer is 404."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest
from django_htmx.middleware import HtmxDetails

from .models import Role, User

View = Callable[..., Any]


class SignedInRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


def require_role(user: User, *roles: Role) -> None:
    if user.role not in roles:
        raise Http404


def _only(*roles: Role) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: SignedInRequest, *args: Any, **kwargs: Any) -> Any:
            require_role(request.user, *roles)
            return view(request, *args, **kwargs)

        return guarded

    return decorate


STAFF = (Role.ADMIN, Role.INSTRUCTOR)
admins_only = _only(Role.ADMIN)
staff_only = _only(*STAFF)
