import time
from typing import Any

from aviation_eval import commands
from aviation_eval.demo import history
from aviation_eval.demo.context import require_demo
from aviation_eval.home import private_file
from aviation_eval.jobs.models import JobStatus
from classifier.models import Lesson


class Command(commands.Command):
    help = "Used by `serve --demo`: write the lessons, and sign them as the worker labels them."

    def handle(self, *args: Any, **options: Any) -> None:
        require_demo()
        finished = private_file("demo-finished")
        if finished.read_text():
            return
        if not Lesson.objects.exists():
            history.write_lessons()
        for lesson in history.unreviewed_lessons():
            while lesson.comment.is_pending or lesson.transcripts.filter(status=JobStatus.PENDING):
                time.sleep(0.5)
                lesson.comment.refresh_from_db()
            history.review_and_sign(lesson)
        finished.write_text("yes")
        self.stdout.write("The demo school's lessons are all labelled.")
