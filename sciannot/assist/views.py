from typing import Any

import msgspec
from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods
from msgspec import Struct

from extraction.assistance.doubts import Doubt
from extraction.errors import InputError
from extraction.events import Document, Event, phrase
from extraction.events.excerpts import event_excerpt, excerpt
from extraction.exceeds.settings import PRESETS
from extraction.formats.scievents import document_from_record
from extraction.gcn import settings as detector
from sciannot.accounts.models import User
from sciannot.api import read_fields
from sciannot.assist import checking, control, material, results
from sciannot.assist.api.predictions import Pasted, predict
from sciannot.assist.loop import next_run_at
from sciannot.assist.models import active_version, preferences_of
from sciannot.assist.versions import latest_to_build_on, minutes_needed, under_way, usual_settings
from sciannot.charts import training_charts
from sciannot.corpus.models import Revision
from sciannot.fields import Id
from sciannot.jobs.calls import Unavailable
from sciannot.jobs.models import Job
from sciannot.projects.access import access_project, project_page
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow.visibility import blind_documents

OFFERED = {name: preset.encoder for name, preset in PRESETS.items()} | {detector.KIND: "triggers only"}


@project_page(DIRECTOR)
def models(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    running, versions = under_way(project), list(project.model_versions.select_related("job"))
    context = {
        "project": project,
        "versions": versions,
        "active": next((version for version in versions if version.active), None),
        "running": running,
        "charts": training_charts(running.history) if running else [],
        "preferences": preferences_of(project),
        "most_minutes": settings.TRAIN_MINUTES,
        "chunks": project.jobs.filter(kind="suggest_chunk", state__in=Job.UNFINISHED).count(),
    }
    return render(request, "assist/models.html", context if running else context | _next_run(project))


def _next_run(project: Project) -> dict[str, Any]:
    gathered = material.gather(project) if material.can_count(project) else None
    tokens = gathered.training_tokens if gathered else material.estimate_training_tokens(project)
    return {
        "material": gathered,
        "available": material.usable(project).count() if gathered else material.count_finished(project),
        "most_documents": material.MOST_TRAINING_DOCUMENTS,
        "next_run_at": next_run_at(project),
        "parent": latest_to_build_on(project),
        "usual": usual_settings(project),
        "presets": [
            (name, about, _duration(minutes_needed(tokens, name))) for name, about in OFFERED.items()
        ],
    }


def _duration(minutes: float) -> str:
    return f"{minutes / 60:,.0f} hours" if minutes > 120 else f"{max(1, minutes):.0f} min"


@project_page(DIRECTOR)
def model(request: HttpRequest, project: Project, user: User, model_number: int) -> HttpResponse:
    version = get_object_or_404(project.model_versions, number=model_number)
    dev = results.dev_results(version)
    pairs = list(dev.values())
    hidden = set(
        Revision.objects.filter(document__in=blind_documents(project, user)).values_list("pk", flat=True)
    )
    page = Paginator([pair for pk, pair in dev.items() if pk not in hidden], 3).get_page(
        request.GET.get("page")
    )
    context = {
        "project": project,
        "version": version,
        "charts": training_charts(version.history),
        "scores": results.scores_of(pairs) if pairs else None,
        "other_scores": list(results.other_scores(version)),
        "page": page,
        "errors": [(document, list(results.errors(document, found))) for document, found in page],
        "testing": project.jobs.filter(kind="score_on_test", args__version=model_number).first(),
    }
    return render(request, "assist/model.html", context)


@project_page(DIRECTOR)
def model_documents(request: HttpRequest, project: Project, user: User, model_number: int) -> HttpResponse:
    version = get_object_or_404(project.model_versions, number=model_number)
    uses = [*((pk, "dev") for pk in version.dev), *((pk, "train") for pk in version.train)]
    page = Paginator(uses, 100).get_page(request.GET.get("page"))
    found = (
        Revision.objects.select_related("document").defer("packed", "document__packed").in_bulk(dict(page))
    )
    rows = [(found[pk], use) for pk, use in page if pk in found]
    return render(
        request, "assist/documents.html", {"project": project, "version": version, "page": page, "rows": rows}
    )


class Pair(Struct):
    first: Id
    second: Id


@project_page(DIRECTOR)
def compare(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    """Two versions on the dev documents that they share, since scores on different ones do not compare."""
    pair = read_fields(request.GET, Pair)
    versions = [get_object_or_404(project.model_versions, number=n) for n in (pair.first, pair.second)]
    sides = [results.dev_results(version) for version in versions]
    shared = sides[0].keys() & sides[1].keys()
    context = {
        "project": project,
        "versions": versions,
        "shared": len(shared),
        "rows": results.side_by_side(*([side[pk] for pk in shared] for side in sides)),
    }
    return render(request, "assist/compare.html", context)


@require_http_methods(["GET", "POST"])
def try_it(request: HttpRequest, slug: str) -> HttpResponse:
    assert isinstance(request.user, User)
    project = access_project(request.user, slug, DIRECTOR)
    text = request.POST.get("text", "")
    context: dict[str, Any] = {"project": project, "version": active_version(project), "text": text}
    if request.method == "POST":
        try:
            document = document_from_record(
                predict(project, read_fields({"text": text or " "}, Pasted)).document
            )
        except (InputError, Unavailable) as error:
            context["error"] = str(error)
        else:
            context["events"] = [_card(document, event) for event in document.events]
    return render(request, "assist/try.html", context)


def _card(document: Document, event: Event) -> dict[str, Any]:
    return {
        "event": event,
        "trigger": phrase(event.trigger, document),
        "pieces": event_excerpt(document, event),
        "arguments": [(argument, phrase(argument.offsets, document)) for argument in event.arguments],
    }


@project_page(DIRECTOR)
def mistakes(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    page = Paginator(checking.probable_mistakes(project), 10).get_page(request.GET.get("page"))
    rows = []
    for opinion in page:
        document, doubts = opinion.revision.document, msgspec.convert(opinion.doubts[:3], list[Doubt])
        rows.append((document, [(d, excerpt(document.content, d.trigger, d.argument)) for d in doubts]))
    job = project.jobs.filter(kind="cross_check", state__in=Job.UNFINISHED).defer("args").first()
    context = {
        "project": project,
        "page": page,
        "rows": rows,
        "listed": checking.LISTED,
        "unchecked": checking.unchecked(project).count() if not job and material.can_count(project) else None,
        "job": job,
    }
    return render(request, "assist/mistakes.html", context)


@project_page(DIRECTOR)
def worth(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    context = {"project": project, "worth": control.worth(project), "latest": control.LATEST}
    return render(request, "assist/worth.html", context)
