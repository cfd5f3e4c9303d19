import io
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.test import Client
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from aviation_eval.jobs import versions
from aviation_eval.jobs.registry import MODELS
from aviation_eval.jobs.runner import Runner
from aviation_eval.school import accounts, students
from classifier.services import lessons

from .site import Site

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    from . import tiny

    folder = tiny.make_encoder(tmp_path_factory.mktemp("encoder"))
    return SimpleNamespace(folder=folder, bundles=tiny.train_models(folder))


@pytest.fixture
def work(db, tiny):
    """Makes the tiny models active. Calling it does what a worker would."""
    for name, bundle in tiny.bundles.items():
        versions.activate(MODELS[name], bundle)
    return Runner().work_in_foreground


@pytest.fixture
def school(db):
    """A student with an account, two instructors who teach them, an admin and two outsiders."""
    roles = {
        "admin": "admin",
        "author": "instructor",
        "colleague": "instructor",
        "outsider": "instructor",
    }
    people = SimpleNamespace(
        **{name: accounts.create_user(None, name, role) for name, role in roles.items()}
    )
    people.student = students.create_student(
        None, "007", "Jo Example", [people.author, people.colleague]
    )
    people.other = students.create_student(None, "008", "Al Sample", [people.outsider])
    people.learner = accounts.create_user(None, "learner", "student", student=people.student)
    people.classmate = accounts.create_user(None, "classmate", "student", student=people.other)
    return people


@pytest.fixture
def lesson(school, work):
    """A draft with three suggestions: SAW.3+, FPM.2- and COM.9+."""
    text = "Good lookout. Height wandered. Radio was crisp."
    written = lessons.write_comment(school.author, school.student, text).lesson
    work()
    written.refresh_from_db()
    return written


@pytest.fixture
def pages():
    def signed_in(user):
        client = Client()
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        return client

    return signed_in


@pytest.fixture
def api():
    def with_token(user):
        client = APIClient()
        client.default_format = "json"
        client.credentials(HTTP_AUTHORIZATION=f"Token {accounts.new_token(user)}")
        return client

    return with_token


@pytest.fixture
def command(db):
    def run(*arguments):
        output = io.StringIO()
        call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
        return output.getvalue()

    return run


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The real site and a real worker, with the shipped models."""
    with Site(tmp_path_factory.mktemp("site")) as running:
        running.serve()
        running.start_worker_if_separate()
        running.wait_for_models()
        yield running
