"""A second pair of eyes on submissions and accepted documents, always from a model that has not seen them."""

from collections.abc import Sequence
from typing import Any

import msgspec
from django.db.models import Exists, OuterRef, QuerySet
from msgspec.structs import replace

from extraction import models
from extraction.assistance.doubts import Doubt, doubts, risk
from extraction.errors import InputError
from sciannot.accounts.models import User
from sciannot.assist.material import MOST_TRAINING_DOCUMENTS, annotated, gather, items, usable
from sciannot.assist.models import ModelVersion, Opinion, active_version
from sciannot.assist.serving import warm
from sciannot.assist.supervision import clear_workspace, supervise, workspace
from sciannot.assist.trainer import MODEL, Plan, Status
from sciannot.assist.versions import usual_settings
from sciannot.corpus.models import Document, Revision
from sciannot.errors import Stale
from sciannot.jobs.models import Job
from sciannot.jobs.queue import start_job
from sciannot.jobs.running import Run
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR, Project
from sciannot.schemas.models import SchemaVersion
from sciannot.workflow.models import Assignment, Purpose, Task
from sciannot.workflow.sampling import rated

_AT_ONCE = 50
FOLDS, PRESET = 2, "fast"
LISTED = 50
"""How many probable mistakes are listed at a time."""


def checkable(project: Project) -> QuerySet[Document]:
    """Accepted training documents. A model's view of dev, test or gold would anchor whoever corrects them."""
    return usable(project).filter(state=Document.State.ACCEPTED, split=Document.Split.TRAIN)


def unchecked(project: Project) -> QuerySet[Document]:
    return checkable(project).filter(accepted__opinion__risk=None)


def unrated_submissions(project: Project) -> QuerySet[Assignment]:
    return project.assignments.filter(
        state=Assignment.State.SUBMITTED,
        task=Task.ANNOTATE,
        purpose=Purpose.OFFICIAL,
        document__quota=1,
        submission__isnull=False,
        submission__opinion=None,
    )


def newly_accepted(version: ModelVersion) -> QuerySet[Document]:
    return checkable(version.project).filter(accepted_at__gt=version.created_at, accepted__opinion=None)


def rate_new_work(run: Run) -> dict[str, Any]:
    """Submissions first, since their inspection waits for it."""
    version = active_version(run.job.project)
    if version is None:
        return {}
    submissions = list(unrated_submissions(version.project).select_related("submission__document")[:_AT_ONCE])
    accepted = list(newly_accepted(version).select_related("accepted__document")[:_AT_ONCE])
    work = [(row.submission, row) for row in submissions] + [(row.accepted, None) for row in accepted]
    seen = set(version.seen)
    for done, (revision, assignment) in enumerate(work):
        assert revision is not None
        run.progress(done, len(work), f"Reading with version {version.number}")
        # Were dev and test inspected where the model disagrees, they would be corrected towards it.
        fair = revision.document.split == Document.Split.TRAIN and revision.document.text_hash not in seen
        found = _doubts(version, revision) if fair else None
        with changing(version.project, None):
            opinion = _record(version.project, revision.pk, found)
            if assignment:
                rated(assignment, revision.pk, opinion.risk)
    return {"version": version.number, "documents": len(work)}


def _doubts(version: ModelVersion, revision: Revision) -> list[Doubt]:
    events = revision.events_under(version.project.schema)
    return doubts(warm(version), replace(revision.document.content, events=events))


def _record(project: Project, revision_id: int, found: Sequence[Doubt] | None) -> Opinion:
    values = {} if found is None else {"risk": risk(found), "doubts": msgspec.to_builtins(found)}
    return Opinion.objects.update_or_create(values, project=project, revision_id=revision_id)[0]


def start_cross_check(project: Project, actor: User | None, minutes: float) -> Job:
    """Check the accepted documents that every model has seen, by training for `minutes` without each half."""
    with changing(project, actor, DIRECTOR):
        if project.jobs.filter(kind="cross_check", state__in=Job.UNFINISHED).exists():
            raise Stale("A cross-check is running already.")
        material = gather(project)
        waiting = [item.revision for item in items(unchecked(project))][:MOST_TRAINING_DOCUMENTS]
        if not waiting:
            raise InputError("No accepted document is waiting to be checked.")
        if len(material.train) < 2 * FOLDS:
            raise InputError("There are too few accepted documents to learn from.")
        audit(project, actor, "started a cross-check")
        usual = usual_settings(project)
        args = {
            "encoder": usual.get("encoder") if usual.get("preset") == PRESET else None,
            "minutes": minutes,
            "schema": project.schema_id,
            "train": [item.revision for item in material.train],
            "dev": [item.revision for item in material.dev],
            "waiting": waiting,
        }
        return start_job("cross_check", project, actor, args)


def cross_check(run: Run) -> dict[str, Any]:
    args = run.job.args
    schema = SchemaVersion.objects.get(pk=args["schema"])
    train, dev, waiting = (annotated(args[part], schema) for part in ("train", "dev", "waiting"))
    # By text, so that twins fall into one fold.
    texts = sorted({document.text for document in (*train.values(), *waiting.values())})
    fold_of = {text: index % FOLDS for index, text in enumerate(texts)}
    for fold in range(FOLDS):
        folder = workspace(run.job) / str(fold)
        judged = {pk: document for pk, document in waiting.items() if fold_of[document.text] == fold}
        plan = Plan(
            schema=schema.schema,
            run=models.Run(preset=PRESET, encoder=args["encoder"], minutes=args["minutes"] / FOLDS),
            model=folder / MODEL,
            train=[document for document in train.values() if fold_of[document.text] != fold],
            dev=list(dev.values()),
            tune=False,
            doubted=list(judged.values()),
        )

        def watch(status: Status, fold: int = fold) -> None:
            message = f"Model {fold + 1} of {FOLDS}. {status.message}"
            run.progress(round(1000 * (fold + status.fraction)), 1000 * FOLDS, message)

        for pk, found in zip(judged, supervise(folder, plan, watch).doubts if judged else [], strict=True):
            _record(run.job.project, pk, found)
    clear_workspace(run.job)
    return {"documents": len(waiting)}


def probable_mistakes(project: Project) -> list[Opinion]:
    """The opinions of accepted annotations that nobody has looked at again, the most doubtful first."""
    # From the opinions, whose index is in this order, so that only the head of the list is read.
    accepted = checkable(project).filter(pk=OuterRef("revision__document"), accepted=OuterRef("pk"))
    doubted = Opinion.objects.filter(Exists(accepted), project=project, risk__gt=0, dismissed=False)
    return list(doubted.select_related("revision__document").order_by("-risk", "pk")[:LISTED])


def dismiss(project: Project, actor: User | None, document: Document) -> None:
    with changing(project, actor, DIRECTOR):
        if Opinion.objects.filter(revision=document.accepted_id, dismissed=False).update(dismissed=True):
            audit(project, actor, "dismissed a model's doubts", "", document.pk)
