"""Questions and skips, and the directors' answers."""

from typing import Literal

from django.utils import timezone

from extraction.errors import InputError
from extraction.events import Nugget
from extraction.events.validation import offsets_fault
from sciannot.accounts.models import User
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow import documents
from sciannot.workflow.acceptance import open_case
from sciannot.workflow.access import acting_on, locked, unsettled_case
from sciannot.workflow.claims import end_claim, hand_out, update
from sciannot.workflow.eligibility import gets_official_work
from sciannot.workflow.expiry import revive
from sciannot.workflow.models import Assignment, Case, Purpose, Task
from sciannot.workflow.saving import require_editable
from sciannot.workflow.states import refresh

State = Assignment.State
SkipDecision = Literal["set_aside", "give_back", "requeue"]


def ask(assignment: Assignment, user: User, text: str, offsets: Nugget = ()) -> Case:
    """Put a question to the directors. The work goes on meanwhile."""
    if not text.strip():
        raise InputError("The question is empty.")
    with acting_on(assignment, user) as assignment:
        document = assignment.document
        if offsets and (fault := offsets_fault(offsets, document.n_tokens)):
            raise InputError(f"The question {fault}.")
        audit(assignment.project, user, "asked a question", text, document.pk)
        return open_case(
            document,
            Case.Kind.QUESTION,
            assignment=assignment,
            raised_by=user,
            text=text,
            offsets=list(offsets),
            words=document.content.wording(offsets),
        )


def can_skip(assignment: Assignment) -> bool:
    return assignment.task == Task.ANNOTATE and assignment.purpose in (Purpose.OFFICIAL, Purpose.CHECK)


def skip(assignment: Assignment, user: User, reason: str) -> None:
    """Give up on an unusable document. It waits for a director."""
    if not reason.strip():
        raise InputError("Say why the document cannot be labelled.")
    with acting_on(assignment, user) as assignment:
        if assignment.state == State.SKIPPED:
            return
        if not can_skip(assignment):
            raise InputError("Only official annotation can be skipped. You can ask the directors a question.")
        revive(assignment)
        require_editable(assignment, assignment.version)
        document = assignment.document
        end_claim(assignment, State.SKIPPED)
        # Skipping hidden gold must look like any skip, but must not hold the document up.
        kind = Case.Kind.QUESTION if assignment.purpose == Purpose.CHECK else Case.Kind.SKIP
        text = f"Skipped this gold document: {reason}" if assignment.purpose == Purpose.CHECK else reason
        raised_from = None if assignment.purpose == Purpose.CHECK else assignment
        open_case(document, kind, assignment=raised_from, raised_by=user, text=text)
        refresh(document)
        audit(assignment.project, user, "skipped", reason, document.pk)


def answer(
    project: Project, actor: User | None, case_id: int, text: str, decision: SkipDecision | None
) -> None:
    """Close a case in words: answer a question, decide on a skip, or leave the rest to run its course."""
    with changing(project, actor, DIRECTOR):
        case = unsettled_case(project, case_id)
        if case.kind == Case.Kind.SKIP and decision is None:
            raise InputError("Decide on the skipped document: set_aside, give_back or requeue.")
        if case.kind == Case.Kind.QUESTION and not text.strip():
            raise InputError("The answer is empty.")
        if case.kind in Case.HOLDS_DOCUMENT and case.kind != Case.Kind.SKIP:
            raise InputError("This case is settled by adjudicating it.")
        case.answer, case.settled_by, case.settled_at = text, actor, timezone.now()
        case.save()
        for adjudication in locked(project, case=case, state=State.OPEN):
            end_claim(adjudication)
        audit(project, actor, "answered", text, case.document_id)
        if case.kind == Case.Kind.SKIP:
            _decide_skip(project, actor, case, decision)


def _decide_skip(project: Project, actor: User | None, case: Case, decision: SkipDecision | None) -> None:
    if decision == "set_aside":
        return documents.set_aside(project, actor, [case.document_id], case.text)
    (skipped,) = locked(project, pk=case.assignment_id)
    document = skipped.document
    document.note = case.answer
    if decision == "requeue":
        return refresh(document)
    if not gets_official_work(project, skipped.user):
        raise InputError(
            f"{skipped.user.username} no longer annotates here. Put it back in the queue instead."
        )
    update(skipped, state=State.EXPIRED)
    hand_out(document, skipped.user)
