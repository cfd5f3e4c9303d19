import re

import pytest
from django.core.management import CommandError
from django.test import Client

from aviation_eval.school import accounts
from aviation_eval.school.models import User

PASSWORD = "a long enough phrase"


def sign_in(name, password):
    return Client().post("/sign-in/", {"username": name, "password": password})


def test_only_the_printed_link_creates_the_admin_and_only_once(db, client):
    form = {"username": "head", "password1": PASSWORD, "password2": PASSWORD}
    link = accounts.setup_path()
    assert client.get("/").url == "/sign-in/?next=/"
    assert client.post("/first-admin/guess/", form).url == "/sign-in/"
    assert client.post(link, form).url == "/"
    assert Client().post(link, form | {"username": "second"}).url == "/sign-in/"
    assert list(User.objects.values_list("username", "role")) == [("head", "admin")]


def test_create_user_prints_a_password_link_that_works_once_and_the_token_last(command, client):
    output = command("create_user", "dana", "--role", "instructor", "--print-token")
    token = {"Authorization": f"Token {output.splitlines()[-1]}"}
    assert client.get("/api/v1/students/", headers=token).status_code == 200
    link = re.search(r"/password/\S+", output)[0]
    client.post(client.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert sign_in("Dana", PASSWORD).status_code == 302
    assert "out of date" in Client().get(link).text
    with pytest.raises(CommandError, match="taken"):
        command("create_user", "DANA")


def test_sign_in_is_rate_limited_for_that_name_alone(school):
    for user in (school.author, school.colleague):
        user.set_password(PASSWORD)
        user.save()
    for name in ("author", "Author", "AUTHOR", "author", "authoR"):
        sign_in(name, "wrong")
    assert sign_in("author", PASSWORD).status_code == 429
    assert sign_in("colleague", PASSWORD).status_code == 302


def test_deactivating_ends_access_for_good_and_lists_unsigned_lessons(school, lesson, pages, api):
    session, token, admin = pages(school.author), api(school.author), pages(school.admin)
    page, form = f"/setup/users/{school.author.pk}/", {"username": "author", "role": "instructor"}
    assert lesson.get_absolute_url() in admin.post(page, form, follow=True).text
    admin.post(page, form | {"is_active": "on"})
    assert (session.get("/").status_code, token.get("/api/v1/students/").status_code) == (302, 401)
    lesson.refresh_from_db()
    assert lesson.instructor == school.author


def test_an_admin_cannot_lock_themselves_out(school, pages):
    form = {"username": "admin", "role": "instructor", "is_active": "on"}
    assert (
        "your own admin" in pages(school.admin).post(f"/setup/users/{school.admin.pk}/", form).text
    )
    assert User.objects.get(username="admin").is_admin
