"""Changing a project's schema: what it would touch, and carrying the annotations along."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from django.db.models import QuerySet

from extraction.events import Event, Schema, validate
from extraction.events.renames import Renames
from sciannot.accounts.models import User
from sciannot.corpus.models import Document
from sciannot.errors import Stale
from sciannot.jobs.models import Job
from sciannot.jobs.queue import start_job
from sciannot.pacing import BATCH, batches, paced
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR, Project
from sciannot.schemas.versions import new_version
from sciannot.workflow.acceptance import broken_by, carry_over, effect_of_changes
from sciannot.workflow.drafts import read_draft
from sciannot.workflow.models import Assignment

LISTED = 200
"""How many touched documents a preview names."""

OnProgress = Callable[[int, int], None]


def apply_schema(
    project: Project,
    actor: User | None,
    schema: Schema,
    renames: Renames | None = None,
    note: str = "",
    based_on: int | None = None,
) -> Job | None:
    """Make `schema` the next version. Every annotation reads in the new names from this moment.

    The job that is returned, if there are accepted documents, stores them so and queues the repairs.
    """
    with changing(project, actor, DIRECTOR):
        if based_on not in (None, project.schema.number):
            raise Stale(f"The schema has changed since: it is at version {project.schema.number}.")
        (renames or Renames()).check(project.schema.schema, schema)
        project.schema = new_version(schema, actor, project.schema, renames, note)
        project.save(update_fields=["schema"])
        audit(project, actor, "changed the schema", f"version {project.schema.number}")
        return start_job("schema_change", project, actor, {}) if _annotated(project).exists() else None


def _annotated(project: Project) -> QuerySet[Document]:
    return project.documents.filter(state=Document.State.ACCEPTED)


def _batches(project: Project, progress: OnProgress) -> Iterator[QuerySet[Document]]:
    ids = list(_annotated(project).order_by("id").values_list("pk", flat=True))
    for number, batch in enumerate(batches(ids)):
        progress(number * BATCH, len(ids))
        yield _annotated(project).filter(pk__in=batch).select_related("accepted").order_by("id")


def carry_all(project: Project, actor: User | None, progress: OnProgress) -> dict[str, int]:
    """Safe to repeat: a document that has been carried over is left alone. Only changing one takes the lock."""
    report = {"carried": 0, "to_repair": 0}
    touched = (
        batch.filter(pk__in=ids)
        for batch in _batches(project, progress)
        if (ids := [document.pk for document in batch.defer("packed") if effect_of_changes(document)])
    )
    for batch in paced(touched):
        with changing(project, None, even_archived=True):
            for document in batch:
                if effect := carry_over(document, actor):
                    report[effect] += 1
    return report


def preview(project: Project, schema: Schema, renames: Renames, progress: OnProgress) -> dict[str, Any]:
    """Which accepted documents and drafts the change would rename, and which it would make invalid."""
    present = project.schema
    counts = {"renamed": 0, "invalid": 0, "drafts": 0}
    listed: dict[bool, list[dict[str, Any]]] = {True: [], False: []}

    def examine(document: Document, old: tuple[Event, ...], *, draft: bool) -> None:
        new = renames.events(old)
        broken = {(p.event, p.rule) for p in broken_by(old, present.schema, new, schema, document.n_tokens)}
        if broken or old != new:
            counts["drafts" if draft else "invalid" if broken else "renamed"] += 1
            if len(rows := listed[bool(broken)]) < LISTED:
                # The reader may be labelling any other blind, so only an accepted document is quoted.
                quoted = not draft and document.state == Document.State.ACCEPTED
                problems = validate(new, schema, document.n_tokens, document.content) if quoted else []
                messages = [
                    problem.message for problem in problems if (problem.event, problem.rule) in broken
                ]
                row = {"id": document.pk, "doc_id": document.doc_id, "draft": draft, "invalid": bool(broken)}
                rows.append(row | {"problems": messages})

    # A document that is in a pilot round again may come back to its accepted annotation.
    repeated = project.documents.filter(state=Document.State.PILOT, accepted__isnull=False)
    for batch in chain(_batches(project, progress), [repeated.select_related("accepted")]):
        for document in batch:
            assert document.accepted is not None
            examine(document, document.accepted.events_under(present), draft=False)
    for work in project.assignments.filter(state__in=Assignment.LIVE).select_related("document").iterator():
        examine(work.document, read_draft(work).events, draft=True)
    return {**counts, "documents": [*listed[True], *listed[False]][:LISTED]}
