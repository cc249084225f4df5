"""What a director can do to documents."""

from collections.abc import Collection
from itertools import count

from django.shortcuts import get_object_or_404

from extraction.errors import InputError
from extraction.events import validate
from extraction.events.validation import UNFINISHED
from sciannot.accounts.models import User
from sciannot.corpus.models import Document, Revision
from sciannot.corpus.revisions import store_revision
from sciannot.pacing import BATCH, paced
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow.acceptance import accept, carry_over, end_work, reopen_document
from sciannot.workflow.access import locked
from sciannot.workflow.claims import end_claim
from sciannot.workflow.eligibility import stranded
from sciannot.workflow.models import Assignment, Case, Purpose
from sciannot.workflow.states import derived_state, refresh

State = Document.State
_CONFLICTS = (Case.Kind.DISAGREEMENT, Case.Kind.PILOT, Case.Kind.DISPUTE)
_UNDECIDED = "The document was set aside."


def chosen(project: Project, ids: Collection[int], *states: str) -> list[Document]:
    """The documents with these ids, which must all be in one of `states`."""
    if not ids:
        raise InputError("Choose at least one document.")
    documents = list(project.documents.filter(pk__in=ids, state__in=Document.COUNTED).order_by("id"))
    if missing := set(ids) - {document.pk for document in documents}:
        raise InputError(f"The project has no document with the id {min(missing)}.")
    for document in documents:
        if document.state not in states:
            state = document.get_state_display().lower()
            raise InputError(f"That cannot be done to {document.doc_id}: it is {state}. Nothing was changed.")
    return documents


def reopen(project: Project, actor: User | None, ids: Collection[int], note: str) -> None:
    with changing(project, actor, DIRECTOR):
        for document in chosen(project, ids, State.ACCEPTED):
            reopen_document(document, actor, note)


def set_gold(project: Project, actor: User | None, ids: Collection[int], gold: bool) -> None:
    with changing(project, actor, DIRECTOR):
        for document in chosen(project, ids, State.ACCEPTED):
            document.gold = gold
            if not gold:
                # Its answers are about to appear in examples, so nobody can be scored on it.
                for attempt in locked(
                    project, document=document, task="annotate", state=Assignment.State.OPEN
                ):
                    end_claim(attempt)
            refresh(document, revised=True)
            audit(project, actor, "made it gold" if gold else "made it ordinary", "", document.pk)


def set_aside(project: Project, actor: User | None, ids: Collection[int], note: str = "") -> None:
    """Take documents out of the queue and of exports. All work on them is kept."""
    with changing(project, actor, DIRECTOR):
        for document in chosen(project, ids, *Document.COUNTED):
            seated = list(document.assignments.filter(seat__isnull=False).values_list("pk", flat=True))
            conflicts = document.cases.filter(settled_at=None, kind__in=_CONFLICTS).update(answer=_UNDECIDED)
            end_work(document, actor, Purpose.values)
            if document.quota == 2 and not conflicts:
                # As with any expired claim, each gets their own draft back if they take it again.
                document.assignments.filter(pk__in=seated).update(state=Assignment.State.EXPIRED)
            refresh(document, state=State.SET_ASIDE)
            audit(project, actor, "set aside", note, document.pk)


def bring_back(project: Project, actor: User | None, ids: Collection[int]) -> None:
    with changing(project, actor, DIRECTOR):
        for document in chosen(project, ids, State.SET_ASIDE):
            undecided = document.cases.filter(kind__in=_CONFLICTS, answer=_UNDECIDED)
            undecided.update(answer="", settled_at=None, settled_by=None)
            refresh(document, state=derived_state(document))
            audit(project, actor, "brought back", "", document.pk)
            carry_over(document, actor)


def restore(project: Project, actor: User | None, document_id: int, revision_id: int) -> None:
    """Accept a copy of an earlier revision."""
    with changing(project, actor, DIRECTOR):
        (document,) = chosen(project, [document_id], *set(Document.COUNTED) - {State.SET_ASIDE})
        old = get_object_or_404(document.revisions, pk=revision_id)
        events = old.events_under(project.schema)
        if old.kind != Revision.Kind.IMPORT or old.schema_id != project.schema_id:
            for problem in validate(events, project.schema.schema, document.n_tokens, document.content):
                if problem.rule not in UNFINISHED or old.kind == Revision.Kind.DRAFT:
                    raise InputError(f"This revision cannot be accepted as it is. {problem.message}")
        revision = store_revision(
            document, Revision.Kind.RESTORATION, actor, events, old.suggestion, old.completed
        )
        annotator = old.author_id if old.kind == Revision.Kind.SUBMISSION else document.annotator_id
        accept(document, revision, actor, annotator, inspected=True)


def accept_waiting(project: Project, actor: User | None, *, everything: bool = False) -> int:
    """Accept, uninspected, the stranded submissions; or with `everything`, all that await an inspector."""
    waiting = project.assignments.filter(state=Assignment.State.SUBMITTED, document__state=State.SUBMITTED)
    accepted = 0
    for _ in paced(count()):
        with changing(project, actor, DIRECTOR):
            ids = list((waiting.values_list("pk", flat=True) if everything else stranded(project))[:BATCH])
            for assignment in locked(project, pk__in=ids):
                assert assignment.submission is not None
                accept(assignment.document, assignment.submission, actor, assignment.user_id, inspected=False)
        accepted += len(ids)
        if len(ids) < BATCH:
            break
    return accepted
