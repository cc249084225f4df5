"""What happens unasked: training as documents are accepted, and keeping the active model's work up to date."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from math import ceil

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone

from extraction.errors import InputError
from sciannot.assist.checking import newly_accepted, unrated_submissions
from sciannot.assist.material import count_finished, usable
from sciannot.assist.models import ModelVersion, preferences_of
from sciannot.assist.suggesting import HEAD, lacking, needs_order
from sciannot.assist.versions import start_training, under_way
from sciannot.jobs.models import Job
from sciannot.jobs.queue import start_job
from sciannot.projects.changes import changing
from sciannot.projects.models import Project
from sciannot.workflow.suggestions import wanted

# Runs grow rarer as the corpus grows, since each new document then teaches less.
GROWTH, FEWEST_NEW = 1.2, 10
REST_AFTER_FAILURE = timedelta(minutes=10)
RECOUNT_SECONDS = 300


def next_run_at(project: Project) -> int | None:
    """How many usable documents start the next automatic run; None if none will start."""
    preferences = preferences_of(project)
    if not (preferences.automatic and settings.TRAIN_MINUTES):
        return None
    last = project.model_versions.exclude(origin=ModelVersion.Origin.UPLOAD).select_related("schema").first()
    if last is None or not last.schema.schema.same_rules(project.schema.schema):
        return preferences.first_at
    return max(preferences.first_at, last.available + FEWEST_NEW, ceil(last.available * GROWTH))


def train_where_due() -> None:
    for project in Project.objects.filter(archived=False).select_related("schema"):
        train_if_due(project)


def train_if_due(project: Project) -> None:
    if _due(project):
        # Another worker may be quicker, and a project may have nothing to learn from.
        with suppress(InputError), changing(project, None):
            if _due(project):
                start_training(project, None, most_minutes=settings.TRAIN_MINUTES)


def _due(project: Project) -> bool:
    due_at = next_run_at(project)
    finished = count_finished(project)
    # Counting the usable ones reads every document. Those held out seldom get fewer, so their number is kept.
    key = f"held-out:{project.pk}:{project.created_at.timestamp()}"
    if due_at is None or finished - cache.get(key, 0) < due_at or under_way(project):
        return False
    available = usable(project).count()
    cache.set(key, finished - available, RECOUNT_SECONDS)
    return available >= due_at


def _active_versions() -> Iterator[ModelVersion]:
    versions = ModelVersion.objects.filter(active=True, project__archived=False)
    return (version for version in versions.select_related("project__schema") if not version.misfit)


def follow_annotators() -> None:
    """Queue the short jobs that people are about to wait for."""
    for version in _active_versions():
        project, preferences = version.project, preferences_of(version.project)
        if preferences.uncertain_first and needs_order(project):
            _ensure("order", project)
        # The job does twice as many, so that it is not needed again after every document.
        if preferences.suggest and lacking(wanted(project, HEAD // 2), version):
            _ensure("suggest", project)
        if unrated_submissions(project).exists():
            _ensure("rate", project)


def follow_acceptances() -> None:
    for version in _active_versions():
        if newly_accepted(version).exists():
            _ensure("rate", version.project)


def _ensure(kind: str, project: Project) -> None:
    last = project.jobs.filter(kind=kind).first()
    resting = last and last.finished_at and last.finished_at > timezone.now() - REST_AFTER_FAILURE
    if last is None or last.state == Job.State.DONE or (last.finished and not resting):
        start_job(kind, project, None, {})
