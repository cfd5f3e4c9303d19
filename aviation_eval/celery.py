"""The Celery app. A message only wakes a worker: the work itself waits in the database."""

from celery import Celery
from django.conf import settings

app = Celery("aviation_eval", broker=settings.REDIS_URL or "memory://localhost/")
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    worker_enable_remote_control=False,
)
