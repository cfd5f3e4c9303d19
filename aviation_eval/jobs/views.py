from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse

from .models import Worker


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    try:
        workers = list(Worker.objects.alive())
    except DatabaseError:
        return JsonResponse({"status": "no database", "worker_alive": False}, status=503)
    return JsonResponse(
        {
            "status": "ok",
            "worker_alive": bool(workers),
            "models_ready": any(worker.device and not worker.problem for worker in workers),
        }
    )
