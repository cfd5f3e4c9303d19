"""The first admin, one's own account, and the admin's list of users."""

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from aviation_eval.errors import InputError
from aviation_eval.web import bound, page_of

from .. import accounts
from ..access import SignedInRequest, admins_only
from ..audit import save_form
from ..forms import FirstAdminForm, UserForm
from ..models import Action, AuditEntry, Role, Student, User
from .editing import form_page


@login_not_required
@transaction.atomic
def first_admin(request: HttpRequest, key: str) -> HttpResponse:
    if not constant_time_compare(key, accounts.setup_key()):
        return redirect("sign-in")

    def create(form: FirstAdminForm) -> HttpResponse:
        auth.login(request, form.save(), "django.contrib.auth.backends.ModelBackend")
        return redirect("home")

    form = bound(FirstAdminForm, request, instance=User(role=Role.ADMIN))
    return form_page(request, form, create, _("Create the admin account"), button=_("Create"))


@never_cache
def account(request: SignedInRequest) -> HttpResponse:
    token = accounts.new_token(request.user) if request.method == "POST" else ""
    return render(request, "school/account.html", {"token": token})


@admins_only
def users(request: SignedInRequest) -> HttpResponse:
    rows = User.objects.order_by("-is_active", "role", "username")
    return render(request, "school/users.html", {"page": page_of(request, rows)})


@admins_only
def edit_user(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    user = get_object_or_404(User, pk=pk) if pk else User()
    was_active, was_student = user.is_active, user.is_student

    @transaction.atomic
    def save(form: UserForm) -> HttpResponse:
        if user == request.user and not (user.is_admin and user.is_active):
            raise InputError(_("You cannot take away your own admin access."))
        if pk and user.is_student != was_student:
            raise InputError(_("A student and a member of staff need separate accounts."))
        save_form(form, request.user, Action.ACCOUNT)
        if not pk or (was_active and not user.is_active):
            accounts.end_access(user)
        if not pk:
            return _password_link(request, user)
        messages.success(request, _("Saved."))
        return redirect("user", pk)

    title = str(user) if pk else _("Add a user")
    form = bound(UserForm, request, instance=user)
    return form_page(request, form, save, title, "school/user.html", person=user)


@admins_only
@require_POST
def reset_link(request: SignedInRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    AuditEntry.objects.create(
        actor=request.user,
        action=Action.ACCOUNT,
        student=Student.objects.filter(account=user).first(),
        after={"username": user.username, "password link": "issued"},
    )
    return _password_link(request, user)


def _password_link(request: SignedInRequest, user: User) -> HttpResponse:
    link = request.build_absolute_uri(accounts.reset_path(user))
    return render(request, "school/password_link.html", {"person": user, "link": link})
