"""Pre-annotating the queue, and putting it in order."""

import random
from collections.abc import Sequence
from math import ceil
from typing import Any

from django.db.models import Q, QuerySet

from extraction.assistance.display import LOWEST, shown
from extraction.errors import InputError
from extraction.events import Event
from extraction.events.links import with_ids
from sciannot.accounts.models import User
from sciannot.assist.models import ModelVersion, active_version, preferences_of, suggesting_version
from sciannot.assist.serving import warm
from sciannot.corpus.models import Document, Suggestion
from sciannot.errors import Stale
from sciannot.jobs.models import Job, live_workers
from sciannot.jobs.queue import start_job
from sciannot.jobs.running import Run
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow.acceptance import REOPENED_PRIORITY
from sciannot.workflow.suggestions import offer, open_to_suggestions, wanted
lazy from extraction.assistance.ordering import most_instructive  # numpy is for the model worker alone

HEAD = 50
"""So many documents at the head of the queue are kept pre-annotated."""
POOL, PICKED = 250, 25
"""Ordering picks so many documents from a random pool of so many."""
_BATCH = 10
SMALLEST_CHUNK = 100


def lacking(documents: Sequence[Document], version: ModelVersion) -> list[Document]:
    """Those whose suggestion is neither this version's nor one that a director imported."""
    held = Suggestion.objects.filter(pk__in=[row.suggestion_id for row in documents if row.suggestion_id])
    good = set(held.filter(Q(model=version.number) | Q(model=None)).values_list("pk", flat=True))
    return [document for document in documents if document.suggestion_id not in good]


def suggest_head(run: Run) -> dict[str, Any]:
    version = suggesting_version(run.job.project)
    return _suggest(run, version, [row.pk for row in wanted(version.project, HEAD)]) if version else {}


def suggest_chunk(run: Run) -> dict[str, Any]:
    version = suggesting_version(run.job.project)
    chunk = open_to_suggestions(run.job.project).filter(pk__range=run.job.args["range"]).order_by("pk")
    return _suggest(run, version, list(chunk.values_list("pk", flat=True))) if version else {}


def _suggest(run: Run, version: ModelVersion, ids: list[int]) -> dict[str, Any]:
    project, done = version.project, 0
    for start in range(0, len(ids), _BATCH):
        run.progress(start, len(ids), f"Reading with version {version.number}")
        documents = lacking(list(project.documents.filter(pk__in=ids[start : start + _BATCH])), version)
        found = [(document, _suggestions(version, document)) for document in documents]
        with changing(project, None):
            if suggesting_version(project) != version:
                break
            # The head of the queue is also part of a chunk, and the other job may have been quicker.
            still = lacking(list(project.documents.filter(pk__in=[row.pk for row in documents])), version)
            found = [(document, events) for document, events in found if document in still]
            offer(project, found, version.number)
        done += len(found)
    return {"version": version.number, "documents": done}


def _suggestions(version: ModelVersion, document: Document) -> list[Event]:
    events = shown(warm(version).analyse(document.content, LOWEST).events, version.thresholds)
    # Ids of their own, by which a revision knows the events that began as suggestions.
    return with_ids(events, {event.id: f"s{number}" for number, event in enumerate(events, 1)})


def start_bulk(project: Project, actor: User | None) -> list[Job]:
    """Pre-annotate the whole queue, in a few chunks for each model worker, so that none is left idle."""
    with changing(project, actor, DIRECTOR):
        if not suggesting_version(project):
            raise InputError("No model is making suggestions in this project.")
        if project.jobs.filter(kind="suggest_chunk", state__in=Job.UNFINISHED).exists():
            raise Stale("The queue is being pre-annotated already.")
        ids = list(open_to_suggestions(project).order_by("pk").values_list("pk", flat=True))
        if not ids:
            raise InputError("No document in the queue may be given suggestions.")
        chunks = 4 * max(1, live_workers().filter(queue="model").count())
        size = max(SMALLEST_CHUNK, ceil(len(ids) / chunks))
        audit(project, actor, "started pre-annotation", f"{len(ids)} documents")
        ranges = [[ids[start], ids[start : start + size][-1]] for start in range(0, len(ids), size)]
        return [start_job("suggest_chunk", project, actor, {"range": bounds}) for bounds in ranges]


def _unstarted(project: Project) -> QuerySet[Document]:
    return project.documents.filter(
        state=Document.State.QUEUED, quota=0, start=None, priority__lt=REOPENED_PRIORITY
    )


def needs_order(project: Project) -> bool:
    unstarted = _unstarted(project)
    return not unstarted.filter(priority__gt=0).exists() and unstarted.exists()


def order_queue(run: Run) -> dict[str, Any]:
    project = run.job.project
    version = active_version(project)
    if version is None:
        return {}
    ids = list(_unstarted(project).values_list("pk", flat=True))
    pool = list(project.documents.filter(pk__in=random.sample(ids, min(POOL, len(ids)))))
    analyses = []
    for done, document in enumerate(pool):
        run.progress(done, len(pool), f"Reading with version {version.number}")
        analyses.append(warm(version).analyse(document.content))
    with changing(project, None):
        if preferences_of(project).uncertain_first:
            for rank, index in enumerate(most_instructive(analyses, PICKED)):
                _unstarted(project).filter(pk=pool[index].pk).update(priority=PICKED - rank)
    return {"version": version.number, "documents": len(pool)}


def forget_order(project: Project) -> None:
    _unstarted(project).filter(priority__gt=0).update(priority=0)
