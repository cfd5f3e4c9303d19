"""Times the pages, an import and an export on a large invented school.

python benchmarks/pages.py [COMMENTS]. It fills a new data folder, or an empty DATABASE_URL.
"""

import csv
import os
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from statistics import median

import django

RUNS = 5
INSTRUCTORS = 50


@contextmanager
def timed(title: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"{title}: {time.perf_counter() - started:.1f} s", flush=True)


def write_history(path: Path, comments: int) -> None:
    """Fifty lessons for each student. Forty students a cohort, and ten years of cohorts."""
    from classifier.ml.corpus import CORPUS, read_examples
    from classifier.ml.evaluation import labels_of

    rng, examples = random.Random(0), read_examples(CORPUS / "comments")
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["student", "date", "comment", "instructor", "item", "labels", "grades"])
        for index in range(comments):
            student, lesson = divmod(index, 50)
            example = rng.choice(examples)
            labels = sorted(labels_of(example))
            start = date.today() - timedelta(days=3650 * (comments - index) // comments + 150)
            grades = [f"{code}={rng.randint(2, 4)}" for code in {label[:3] for label in labels}]
            rows.writerow(
                [
                    *(f"{student:05}", start + timedelta(days=3 * lesson), example.text),
                    f"teacher{(student // 40 + lesson % 2) % INSTRUCTORS}",
                    *(f"PPL-{lesson * 2 // 5 + 1:02}", ";".join(labels), ";".join(grades)),
                ]
            )


def fill(folder: Path, comments: int) -> None:
    from django.core.management import call_command
    from django.db import connection

    from aviation_eval.commands import migrate
    from aviation_eval.school.accounts import create_user
    from aviation_eval.school.models import Student, User
    from classifier.models import Comment, Observation

    migrate()
    if User.objects.exists():
        sys.exit("The database must be empty.")
    create_user(None, "admin", "admin")
    teachers = [create_user(None, f"teacher{n}", "instructor") for n in range(INSTRUCTORS)]
    write_history(folder / "history.csv", comments)
    with timed(f"Import of {comments:,} rows"):
        call_command("import_comments", folder / "history.csv", "--create-students")
    teachers[0].assigned_students.set(Student.objects.all()[:40])
    Comment.objects.update(status="ready")
    Observation.objects.filter(lesson__gt=comments * 0.9).update(
        status="suggested", evidence="words", confidence=0.5
    )
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def time_pages() -> None:
    from django.test import Client

    from aviation_eval.school.models import User

    reports = ["", "attention/", "trends/", "key-points/", "pairs/", "backlog/", "evidence/"]
    pages = ["/", "/students/", "/students/1/", "/students/1/file/", "/lessons/1/", "/lessons/"]
    pages += ["/review/", "/review/?order=doubtful", "/api/v1/comments/"]
    pages += [f"/dashboard/{report}" for report in reports]
    clients = {name: Client(SERVER_NAME="localhost") for name in ("teacher0", "admin")}
    for name, client in clients.items():
        user = User.objects.get(username=name)
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def milliseconds(client: Client, page: str) -> float:
        started = time.perf_counter()
        assert client.get(page).status_code == 200
        return (time.perf_counter() - started) * 1000

    print(f"{'Median ms (first)':32}{'instructor':>16}{'admin':>16}")
    for page in [*pages, "/dashboard/instructors/"]:
        cells = ""
        for name, client in clients.items():
            if name == "admin" or page in pages:
                times = [milliseconds(client, page) for _ in range(RUNS)]
                cells += f"{median(times):8.0f}{f'({times[0]:.0f})':>8}"
        print(f"{page:32}{cells:>32}", flush=True)
    with timed("Export of the observations"):
        lines = sum(x.count(b"\n") for x in clients["admin"].get("/exports/observations.csv"))
    print(f"{lines:,} lines")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["AVIATION_EVAL_HOME"] = scratch
        os.environ["DJANGO_SETTINGS_MODULE"] = "aviation_eval.settings"
        django.setup()
        fill(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 100_000)
        time_pages()
