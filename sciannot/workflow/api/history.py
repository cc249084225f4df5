"""One document: its annotation, its history, and changing it."""

from datetime import datetime
from typing import Any

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from msgspec import Struct

from extraction.events import diff, explicit_links
from extraction.formats.scievents import event_records
from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.corpus.models import Document, Revision
from sciannot.fields import Id
from sciannot.projects.access import access_project
from sciannot.projects.models import DIRECTOR, AuditEntry, Project
from sciannot.workflow import adjudication, documents
from sciannot.workflow.api.presentation import describe
from sciannot.workflow.api.shapes import AssignmentView, Events
from sciannot.workflow.models import Assignment
from sciannot.workflow.qualification import ON_GOLD
from sciannot.workflow.visibility import is_blind


def access_document(user: User, parts: dict[str, Any]) -> Document:
    return find_document(access_project(user, parts.pop("slug"), DIRECTOR), user, parts.pop("document_id"))


def find_document(project: Project, user: User, document_id: int) -> Document:
    document = get_object_or_404(project.documents, pk=document_id, state__in=Document.COUNTED)
    if is_blind(document, user):
        raise PermissionDenied(
            "You may have to label this document blind, so the work on it is hidden for now."
        )
    return document


class RevisionView(Struct):
    """`changes` are what turns the revision before it into this one."""

    id: int
    kind: str
    author: str | None
    created_at: datetime
    accepted: bool
    events: Events
    origins: dict[str, str]
    model: int | None
    changes: list[str]


class Step(Struct):
    at: datetime
    actor: str | None
    action: str
    detail: str


class Holder(Struct):
    id: int
    user: str
    task: str
    purpose: str
    state: str


class DocumentHistory(Struct):
    id: int
    doc_id: str
    title: str
    state: str
    split: str
    gold: bool
    inspected: bool
    tokens: list[str]
    revisions: list[RevisionView]
    assignments: list[Holder]
    log: list[Step]


def own_revisions(document: Document) -> list[Revision]:
    """Oldest first, without the attempts of those who were scored on it as gold."""
    attempts = Assignment.objects.filter(document=document, purpose__in=ON_GOLD, submission__isnull=False)
    revisions = document.revisions.exclude(pk__in=attempts.values("submission"))
    return list(revisions.select_related("author", "suggestion").order_by("id"))


@endpoint("GET", access_document)
def read_history(document: Document) -> DocumentHistory:
    """Every revision of a document with its differences, who has worked on it, and what was done when."""
    project, content = document.project, document.content
    revisions, before = [], None
    for revision in own_revisions(document):
        events = explicit_links(revision.events_under(project.schema))
        revisions.append(
            RevisionView(
                revision.pk,
                revision.kind,
                revision.author.username if revision.author else None,
                revision.created_at,
                revision.pk == document.accepted_id,
                event_records(events, content.tokens),
                revision.origins,
                revision.suggestion.model if revision.suggestion else None,
                [] if before is None else [conflict.message for conflict in diff(before, events, content)],
            )
        )
        before = events
    holders = document.assignments.order_by("id").values_list(
        "pk", "user__username", "task", "purpose", "state"
    )
    entries = AuditEntry.objects.filter(document_id=document.pk).order_by("id")
    return DocumentHistory(
        document.pk,
        document.doc_id,
        document.title,
        document.state,
        document.split,
        document.gold,
        document.inspected,
        list(content.tokens),
        revisions,
        [Holder(*row) for row in holders],
        [Step(*row) for row in entries.values_list("created_at", "actor__username", "action", "detail")],
    )


class Restore(Struct):
    revision: Id


@endpoint("POST", access_document)
def restore(document: Document, user: User, body: Restore) -> None:
    """Accept a copy of an earlier revision, ending any work on the document."""
    documents.restore(document.project, user, document.pk, body.revision)


@endpoint("POST", access_document)
def correct(document: Document, user: User) -> AssignmentView:
    """An assignment in which the director edits the accepted annotation."""
    return describe(adjudication.start_correction(document.project, user, document.pk), user)
