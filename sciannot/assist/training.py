"""The jobs that make a model version: training, and the checking of an upload."""

import json
from pathlib import Path
from typing import Any

import msgspec
from django.core.files.storage import default_storage

from extraction import models
from extraction.errors import InputError
from extraction.identity import seen_by, text_hash
from sciannot.assist import archives
from sciannot.assist.material import annotated
from sciannot.assist.models import ModelVersion, active_version, misfit
from sciannot.assist.supervision import clear_workspace, supervise, workspace
from sciannot.assist.trainer import MODEL, Plan, Status
from sciannot.assist.versions import activate, run_of
from sciannot.corpus.models import Document
from sciannot.jobs.models import Job
from sciannot.jobs.running import Run
from sciannot.projects.changes import changing


def merit(scores: dict[str, float]) -> float:
    """The one figure by which versions are chosen."""
    return (scores.get("TC", 0) + scores.get("AC", 0)) / 2


def train(run: Run) -> dict[str, Any]:
    version = run.job.model_version
    if not version.archive:
        start_from = archives.folder_of(version.parent) if version.parent else None
        _make(run, version, run_of(**version.settings, seed=version.number, start_from=start_from))
    clear_workspace(run.job)
    return {"version": version.number, "activated": version.active}


def check_upload(run: Run) -> dict[str, Any]:
    version, folder = run.job.model_version, workspace(run.job) / MODEL
    if not version.archive:
        archives.unpack(run.job.args["file"], folder)
        try:
            known = models.read_card(folder).schema
        except InputError as error:
            raise InputError(str(error).replace(str(folder), "the upload")) from error
        if reason := misfit(known, version.schema.schema):
            raise InputError(f"This model does not fit the project's schema: {reason}.")
        version.seen = seen_by(folder)
        seen = set(version.seen)
        texts = dict(Document.objects.filter(accepted__in=version.dev).values_list("accepted", "text_hash"))
        version.dev = [revision for revision in texts if texts[revision] not in seen]
        _make(run, version, None)
    discard_upload(run.job)
    return {"version": version.number, "activated": False}


def discard_upload(job: Job) -> None:
    default_storage.delete(job.args["file"])
    clear_workspace(job)


def _make(run: Run, version: ModelVersion, how: models.Run | None) -> None:
    project, folder = version.project, workspace(run.job)
    rival = active_version(project)
    dev = annotated(version.dev, version.schema)
    # It would win on documents that it has learnt. Without a fair comparison, it stays in place.
    compared = rival if rival and {text_hash(d.text) for d in dev.values()}.isdisjoint(rival.seen) else None
    plan = Plan(
        schema=version.schema.schema,
        run=how,
        model=folder / MODEL,
        train=list(annotated(version.train, version.schema).values()),
        dev=list(dev.values()),
        rival=archives.folder_of(compared) if compared else None,
    )

    def watch(status: Status) -> None:
        run.progress(round(1000 * status.fraction), 1000 if status.fraction else 0, status.message)
        if (history := msgspec.to_builtins(status.history)) != version.history:
            version.history = history
            version.save(update_fields=["history"])

    outcome = supervise(folder, plan, watch)
    _describe(version, plan.model)
    version.dev, version.predictions = list(dev), msgspec.json.encode(outcome.predicted)
    version.scores, version.rival, version.rival_scores = outcome.scores, compared, outcome.rival_scores
    version.event_threshold, version.argument_threshold = msgspec.structs.astuple(outcome.thresholds)
    version.effort = outcome.effort
    version.archive = archives.store(project.pk, plan.model, version.seen)
    with changing(project, None, even_archived=True):
        version.save()
        # If a director chose another version meanwhile, this one has not been set against it.
        unopposed = active_version(project) == rival and not project.archived
        better = not rival or (compared and merit(outcome.scores) > merit(outcome.rival_scores))
        if how and unopposed and better and not version.misfit:
            activate(version, None)


def _describe(version: ModelVersion, folder: Path) -> None:
    card = models.read_card(folder)
    version.ontology = json.dumps(card.ontology)
    chosen = {name: value for name, value in version.settings.items() if value}
    version.settings = {**card.settings, **chosen, "preset": card.preset}


def score_on_test(run: Run) -> dict[str, Any]:
    """For people to read. Nothing that trains or chooses a model looks at these scores."""
    project = run.job.project
    version = project.model_versions.get(number=run.job.args["version"])
    seen = set(version.seen)
    test = project.documents.filter(state=Document.State.ACCEPTED, split=Document.Split.TEST).order_by("id")
    unseen = [revision for revision, text in test.values_list("accepted", "text_hash") if text not in seen]
    documents = list(annotated(unseen, project.schema).values())
    if not documents:
        raise InputError("The project has no accepted test document that this model has not seen.")
    plan = Plan(schema=project.schema.schema, model=archives.folder_of(version), dev=documents, tune=False)
    outcome = supervise(workspace(run.job), plan, lambda status: run.progress(0, 0, status.message))
    version.test_scores = outcome.scores | {"documents": len(documents)}
    version.save(update_fields=["test_scores"])
    clear_workspace(run.job)
    return {"version": version.number}
