"""The product as real processes."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil

from ..site import Site, wait_for


def test_comment_and_transcript_go_through_a_real_worker(site):
    token = site.add_user("api-admin", "admin")
    student = site.api("students/", token, {"number": "0042", "name": "Sam Example"})["id"]
    for text in (
        "Good lookout before every turn, but he forgot the landing checklist.",
        "对外观察很好，但忘记做着陆检查单。",
    ):
        created = site.api("comments/", token, {"student": student, "text": text})
        comment = site.processed(f"comments/{created['id']}/", token)
        assert [row["code"] + row["sign"] for row in comment["observations"]] == [
            "SAW.3+",
            "PRO.3-",
        ]
    created = site.api("transcripts/", token, {"text": "CCA164, Wuhan control, maintain 9800 m"})
    (line,) = site.processed(f"transcripts/{created['id']}/", token)["transmissions"]
    assert [span["label"] for span in line["spans"]] == ["CALLSIGN", "AREA", "ACTION", "OBJECT"]

    imported = site.run(
        "import_comments", "-", stdin="student,date,comment\n0042,2026-03-14,Poor lookout"
    )
    assert imported.returncode == 0, imported.stderr
    wait_for(lambda: not site.api("comments/?status=pending", token)["count"])
    rows = csv.DictReader(
        io.StringIO(site.run("export_report", "observations", "--student", "0042").stdout)
    )
    assert next(rows)["evidence"] == "Poor lookout"


def test_work_waits_for_a_worker_and_a_bad_line_gives_no_traceback(tmp_path):
    # With REDIS_URL set, `serve` starts no worker. This one is down, which must not matter either.
    with Site(tmp_path, REDIS_URL=f"redis+socket://{tmp_path}/absent.sock") as site:
        site.serve()
        assert "/first-admin/" in site.log.read_text()
        assert (tmp_path / "home" / "secret-key").stat().st_mode & 0o077 == 0
        token = site.add_user("head", "admin")
        student = site.api("students/", token, {"number": "1"})["id"]
        created = site.api("comments/", token, {"student": student, "text": "Poor lookout"})
        assert site.request("/healthz")[1]["worker_alive"] is False
        site.start("worker")
        assert site.processed(f"comments/{created['id']}/", token)["status"] == "ready"

        failed = site.run("classify", "-", stdin=json.dumps({"text": ""}))
        assert (failed.returncode, failed.stderr) == (
            1,
            "CommandError: Line 1: The comment is empty.\n",
        )


def test_serve_restarts_its_worker_and_takes_it_along_when_it_stops(tmp_path):
    with Site(tmp_path, REDIS_URL="", AVIATION_EVAL_ENCODER=str(tmp_path / "absent")) as site:
        site.serve()
        server = psutil.Process(site.server.pid)
        (first,) = server.children()
        first.kill()
        (second,) = wait_for(lambda: [child for child in server.children() if child != first])
        wait_for(lambda: "does not exist" in site.log.read_text())
        site.server.send_signal(signal.SIGTERM)
        assert site.server.wait(20) == 0
        assert not second.is_running()


def test_the_web_process_never_imports_torch(tmp_path):
    program = (
        "import sys, django; django.setup(); import aviation_eval.urls;"
        "import aviation_eval.jobs.management.commands.serve;"
        "print(sorted({'torch', 'transformers'} & set(sys.modules)))"
    )
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "aviation_eval.settings"}
    assert (
        subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
        == "[]\n"
    )


def test_the_wheel_serves_pages_and_labels_outside_the_checkout(tmp_path):
    target = tmp_path / "installed"
    install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--target", target]
    subprocess.run([sys.executable, "-m", "pip", *install, Path(__file__).parents[2]], check=True)
    program = (sys.executable, str(target / "bin" / "aviation-eval"))
    with Site(tmp_path, program, PYTHONPATH=str(target), REDIS_URL="") as site:
        site.serve()
        for path in ("/sign-in/", "/static/aviation-eval/site.css", "/static/plotly/plotly.min.js"):
            assert site.request(path)[0] == 200
        site.wait_for_models()
        assert str(target) in psutil.Process(site.server.pid).children()[0].environ()["PYTHONPATH"]
