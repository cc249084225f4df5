"""Accepting a document's annotation, and undoing that. The caller holds the project's lock."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from django.utils import timezone

from extraction.events import Event, Problem, Schema, validate
from sciannot.accounts.models import User
from sciannot.corpus.models import Document, Revision
from sciannot.corpus.revisions import store_revision
from sciannot.corpus.splits import give_split
from sciannot.projects.changes import audit
from sciannot.schemas.versions import lineage
from sciannot.workflow.access import locked
from sciannot.workflow.claims import end_claim, update
from sciannot.workflow.models import Assignment, Case, Purpose
from sciannot.workflow.states import refresh

State = Assignment.State
Effect = Literal["carried", "to_repair"]
REOPENED_PRIORITY = 1000
"""Reopened documents go to the head of the queue, above any order that a model gives."""


def accept(
    document: Document, revision: Revision, actor: User | None, annotator_id: int | None, *, inspected: bool
) -> None:
    """Make `revision` the document's annotation, and end all other work on it."""
    end_work(document, actor)
    give_split(document)
    document.accepted, document.accepted_at = revision, timezone.now()
    document.annotator_id, document.inspected = annotator_id, inspected
    document.start, document.note = None, ""
    refresh(document, revised=True)
    audit(document.project, actor, "accepted" if inspected else "accepted uninspected", "", document.pk)
    carry_over(document, actor)


def end_work(document: Document, actor: User | None, purposes: Sequence[str] = ()) -> None:
    """End the official and pilot assignments, and those of `purposes`; close the cases, but for questions."""
    unfinished = locked(
        document.project,
        document=document,
        purpose__in=[Purpose.OFFICIAL, Purpose.PILOT, *purposes],
        state__in=[*Assignment.LIVE, State.EXPIRED],
    )
    for assignment in unfinished:
        assignment.document = document
        if assignment.state == State.SUBMITTED:
            if assignment.seat is not None and document.quota == 1:
                document.start = assignment.submission
            update(assignment, state=State.DONE, seat=None)
        else:
            end_claim(assignment)
    cases = document.cases.filter(settled_at=None).exclude(kind=Case.Kind.QUESTION)
    cases.update(settled_at=timezone.now(), settled_by=actor)


def reopen_document(document: Document, actor: User | None, note: str) -> None:
    """Put an accepted document at the head of the queue, as a draft for its next annotator."""
    # Its annotator is about to see the answer, so it can no longer be gold.
    end_work(document, actor, Purpose.values)
    document.start, document.note, document.priority = document.accepted, note, REOPENED_PRIORITY
    document.accepted = document.accepted_at = document.annotator = None
    document.quota, document.gold, document.inspected = 1, False, False
    refresh(document)
    audit(document.project, actor, "reopened", note, document.pk)


def broken_by(
    old: Sequence[Event], old_schema: Schema, new: Sequence[Event], schema: Schema, size: int
) -> list[Problem]:
    """The faults that `new` has under `schema`, and that the same events did not have before the change.

    The need for an argument binds only new submissions.
    """
    problems = [problem for problem in validate(new, schema, size) if problem.rule != "no_argument"]
    known = Counter((p.event, p.rule) for p in validate(old, old_schema, size)) if problems else Counter()
    added = Counter((p.event, p.rule) for p in problems) - known
    return [problem for problem in problems if added[problem.event, problem.rule]]


def effect_of_changes(document: Document) -> Effect | None:
    """What `carry_over` would do to an accepted document. This needs no lock."""
    revision, version = document.accepted, document.project.schema
    if revision is None or document.state != Document.State.ACCEPTED or revision.schema_id >= version.pk:
        return None
    then = next(earlier for earlier in lineage(version) if earlier.pk == revision.schema_id)
    old, new = revision.events_under(then), revision.events_under(version)
    if broken_by(old, then.schema, new, version.schema, document.n_tokens):
        return "to_repair"
    return None if old == new else "carried"


def carry_over(document: Document, actor: User | None) -> Effect | None:
    """Bring an accepted document to the present schema, or reopen it for repair if that breaks it."""
    effect, revision, version = effect_of_changes(document), document.accepted, document.project.schema
    if effect == "to_repair":
        note = f"Schema version {version.number} no longer allows some of this annotation. Please repair it."
        if document.gold:
            open_case(document, Case.Kind.REPAIR, [revision], text=note)
            refresh(document)
        else:
            reopen_document(document, actor, note)
    elif effect and revision:
        events = revision.events_under(version)
        document.accepted = store_revision(
            document, Revision.Kind.SCHEMA_CHANGE, actor, events, revision.suggestion, revision.completed
        )
        refresh(document, revised=True)
    return effect


def open_case(
    document: Document, kind: Case.Kind, versions: Sequence[Revision | None] = (), **fields: object
) -> Case:
    case = Case.objects.create(project=document.project, document=document, kind=kind, **fields)
    case.versions.add(*filter(None, versions))
    return case
