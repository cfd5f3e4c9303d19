import socket
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from aviation_eval.jobs import queue, registry, runner, versions
from aviation_eval.jobs.models import ModelVersion, Priority
from aviation_eval.jobs.selectors import waiting_notice
from aviation_eval.ml.bundle import ModelError
from classifier.models import Comment, Observation
from classifier.services import lessons

COMMENTS = registry.WORK[0]


@pytest.fixture
def write(school):
    return lambda text, **options: lessons.write_comment(
        school.author, school.student, text, **options
    )


def finish(rows):
    loaded = versions.active_model(COMMENTS.model)
    queue.finish(COMMENTS, rows, COMMENTS.compute(rows, loaded), loaded)


def expire_leases():
    Comment.objects.update(leased_until=timezone.now() - timedelta(seconds=1))


def test_someone_waiting_goes_before_bulk_work(write):
    bulk, typed = write("a", priority=Priority.BULK), write("b")
    assert [queue.claim(COMMENTS, "one") for _ in range(3)] == [[typed], [bulk], []]


def test_a_worker_that_lost_its_lease_writes_nothing(write, work):
    write("Good lookout.")
    slow = queue.claim(COMMENTS, "slow")
    expire_leases()
    quick = queue.claim(COMMENTS, "quick")
    finish(slow)
    assert not Observation.objects.exists()
    finish(quick)
    finish(quick)
    assert Observation.objects.count() == 1


def test_renewing_keeps_a_lease(write):
    write("a")
    (row,) = queue.claim(COMMENTS, "one")
    expire_leases()
    queue.renew(row.leased_to)
    assert queue.claim(COMMENTS, "two") == []


def test_an_answer_for_old_text_is_discarded(school, write, work):
    comment = write("Good lookout.")
    claimed = queue.claim(COMMENTS, "one")
    lessons.save_text(school.author, comment.lesson, "Height wandered.")
    finish(claimed)
    work()
    assert [str(row) for row in Observation.objects.all()] == ["FPM.2-"]


def test_one_bad_row_fails_alone_and_can_be_retried(write, work, monkeypatch, caplog):
    def compute(rows, loaded):
        if any(row.text == "private words" for row in rows):
            raise RuntimeError(rows[0].text)
        return COMMENTS.compute(rows, loaded)

    monkeypatch.setattr(runner, "WORK", [replace(COMMENTS, compute=compute)])
    bad = write("private words")
    write("Good lookout.")
    work()
    assert list(Comment.objects.order_by("pk").values_list("status", "attempts")) == [
        ("failed", 3),
        ("ready", 2),
    ]
    assert "RuntimeError" in caplog.text
    assert "private words" not in caplog.text.replace('row.text == "private words"', "")
    monkeypatch.undo()
    lessons.retry(bad.lesson)
    work()
    assert not Comment.objects.exclude(status="ready").exists()


def test_a_row_that_keeps_killing_its_worker_ends_in_an_error(write):
    comment = write("a")
    for _ in range(4):
        queue.claim(COMMENTS, "doomed")
        expire_leases()
    comment.refresh_from_db()
    assert (comment.status, bool(comment.error)) == ("failed", True)


def test_a_model_that_cannot_load_is_reported_and_costs_no_attempts(write, work, monkeypatch):
    monkeypatch.setattr(versions, "_loaded", {})
    ModelVersion.objects.update(weights=b"broken")
    comment, worker = write("a"), runner.Runner()
    assert "No worker is running" in waiting_notice()
    with pytest.raises(ModelError):
        worker.work_in_foreground()
    worker.beat()
    comment.refresh_from_db()
    assert (comment.status, comment.attempts) == ("pending", 0)
    assert "damaged" in waiting_notice()


def test_an_upgrade_replaces_the_starter_but_not_a_schools_own_model(db, tiny):
    kind, older = COMMENTS.model, tiny.bundles["classifier"]
    versions.activate(kind, older)
    assert versions.active_version(kind).digest == older.digest
    versions.activate(kind, older, is_starter=True)
    assert versions.active_version(kind).digest != older.digest


def test_saving_works_with_redis_down(
    write, settings, monkeypatch, django_capture_on_commit_callbacks, caplog
):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        settings.REDIS_URL = f"redis://127.0.0.1:{unused.getsockname()[1]}"
        monkeypatch.setitem(queue.app.conf, "broker_write_url", settings.REDIS_URL)
        with django_capture_on_commit_callbacks(execute=True):
            assert write("a").is_pending
    assert "Redis cannot be reached" in caplog.text
