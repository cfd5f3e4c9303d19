from django.utils.translation import gettext as _

from .models import Worker


def waiting_notice() -> str:
    """Why pending work is not moving, if it is not."""
    workers = list(Worker.objects.alive())
    if not workers:
        return _("No worker is running. This is saved, and will be processed when one starts.")
    if any(worker.device and not worker.problem for worker in workers):
        return ""
    worker = workers[0]
    if worker.download_percent is not None:
        return _("Downloading the language model, once: %(percent)s%%. This is saved.") % {
            "percent": worker.download_percent
        }
    return worker.problem or _("The worker is loading its models. This is saved.")
