import logging
import sys

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.http import require_safe

from sciannot.errors import OUTAGE, is_outage
from sciannot.jobs.models import missing_queues

logger = logging.getLogger(__name__)


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """200 when the database answers and each queue has a worker; otherwise 503, naming what is missing."""
    try:
        missing = [f"{queue} worker" for queue in missing_queues()]
    except DatabaseError:
        missing = ["database"]
    return JsonResponse({"ready": not missing, "missing": missing}, status=503 if missing else 200)


@require_safe
def api_reference(request: HttpRequest) -> HttpResponse:
    return render(request, "server/api.html")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "Not found.", "code": "not_found"}, status=404)
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if is_outage(error := sys.exception()):
        logger.error("%s failed: %s", request.path, error)
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": f"{OUTAGE} Try again shortly.", "code": "unavailable"}, status=503)
        text = f"{OUTAGE} Work that was saved is safe. Try again shortly."
        page = render_to_string("server/error.html", {"heading": "SciAnnot is unavailable", "text": text})
        return HttpResponse(page, status=503)
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "The server failed. Its log says why.", "code": "error"}, status=500)
    return defaults.server_error(request)
