"""Creating accounts, setting passwords without mail, and taking access away."""

from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _
from rest_framework.authtoken.models import Token

from aviation_eval.errors import InputError, check_text

from .models import Action, AuditEntry, Role, Student, User


def setup_key() -> str:
    """The secret in the first-run link, or nothing once there is an admin."""
    if User.objects.filter(role=Role.ADMIN).exists():
        return ""
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:32]


def setup_path() -> str:
    key = setup_key()
    return key and reverse("first-admin", args=[key])


def attempted_username(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    """Sign-in ignores case, so the count of failed attempts must as well."""
    name = (credentials or request.POST).get("username") or ""
    return User.normalize_username(name).strip().lower()[:150]


def reset_path(user: User) -> str:
    """A link that sets the password. It works once, for three days."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[uid, default_token_generator.make_token(user)])


@transaction.atomic
def create_user(
    actor: User | None, username: str, role: str, name: str = "", student: Student | None = None
) -> User:
    check_text(username + name, _("The name"), 350)
    user = User(username=User.normalize_username(username), role=role, name=name)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise InputError(f"{username}: {error.messages[0]}") from error
    user.save()
    if student:
        if student.account_id:
            raise InputError(_("Student %s has an account already.") % student.number)
        student.account = user
        student.save()
    after = {"username": user.username, "role": role}
    AuditEntry.objects.create(actor=actor, action=Action.ACCOUNT, student=student, after=after)
    return user


@transaction.atomic
def new_token(user: User) -> str:
    Token.objects.filter(user=user).delete()
    return Token.objects.create(user=user).key


@transaction.atomic
def end_access(user: User) -> None:
    """Sessions are tied to the password's hash, so reactivating the account revives none."""
    user.set_unusable_password()
    user.save(update_fields=["password"])
    Token.objects.filter(user=user).delete()
