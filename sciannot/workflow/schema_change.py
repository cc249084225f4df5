"""Changing a project's schema: what it would touch, and carrying the annotations along."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import QuerySet

from extraction.events import Schema, validate
from extraction.events.renames import Renames
from sciannot.accounts.models import User
from sciannot.corpus.models import Document
from sciannot.errors import Stale
from sciannot.jobs.models import Job
from sciannot.jobs.queue import start_job
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR, Project
from sciannot.schemas.versions import lineage, new_version
from sciannot.workflow.acceptance import broken_by, carry_over
from sciannot.workflow.documents import BATCH
from sciannot.workflow.drafts import read_draft
from sciannot.workflow.models import Assignment

LISTED = 200
"""How many touched documents a preview names."""

Progress = Callable[[int, int], None]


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


def _batches(project: Project, progress: Progress) -> Iterator[QuerySet[Document]]:
    ids = list(_annotated(project).order_by("id").values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        progress(start, len(ids))
        yield (
            _annotated(project)
            .filter(pk__in=ids[start : start + BATCH])
            .select_related("accepted")
            .order_by("id")
        )


def carry_all(project: Project, actor: User | None, progress: Progress) -> dict[str, int]:
    """Safe to repeat: a document that has been carried over is left alone."""
    report = {"carried": 0, "to_repair": 0}
    for batch in _batches(project, progress):
        with changing(project, None, even_archived=True):
            versions = {version.pk: version for version in lineage(project.schema)}
            for document in batch.defer("packed"):
                before = document.accepted
                assert before is not None
                before.schema = versions[before.schema_id]
                carry_over(document, actor)
                if document.accepted != before:
                    report["carried" if document.state == Document.State.ACCEPTED else "to_repair"] += 1
    return report


def preview(project: Project, schema: Schema, renames: Renames, progress: Progress) -> dict[str, Any]:
    """Which accepted documents and drafts the change would rename, and which it would make invalid."""
    present = project.schema
    counts = {"renamed": 0, "invalid": 0, "drafts": 0}
    listed: dict[str, list[dict[str, Any]]] = {"invalid": [], "renamed": []}
    for batch in _batches(project, progress):
        for document in batch:
            assert document.accepted is not None
            old = document.accepted.events_under(present)
            new = renames.events(old)
            broken = {
                (p.event, p.rule) for p in broken_by(old, present.schema, new, schema, document.n_tokens)
            }
            if not broken and old == new:
                continue
            fate = "invalid" if broken else "renamed"
            counts[fate] += 1
            if len(listed[fate]) < LISTED:
                problems = validate(new, schema, document.n_tokens, document.content.words) if broken else []
                messages = [
                    problem.message for problem in problems if (problem.event, problem.rule) in broken
                ]
                listed[fate].append({"id": document.pk, "doc_id": document.doc_id, "problems": messages})
    for assignment in (
        project.assignments.filter(state__in=Assignment.LIVE).select_related("document").iterator()
    ):
        old = read_draft(assignment).events
        new = renames.events(old)
        counts["drafts"] += bool(
            old != new or broken_by(old, present.schema, new, schema, assignment.document.n_tokens)
        )
    return {**counts, "documents": [*listed["invalid"], *listed["renamed"]][:LISTED]}
