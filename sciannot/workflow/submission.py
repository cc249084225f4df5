"""Handing work in, and taking it back."""

import msgspec
from django.utils import timezone
from msgspec import Struct

from extraction.errors import InputError
from extraction.events import diff
from sciannot.accounts.models import User
from sciannot.corpus.models import Revision
from sciannot.corpus.revisions import store_revision
from sciannot.errors import Stale
from sciannot.projects.changes import audit
from sciannot.workflow import adjudication, inspection, pilots, qualification, sampling
from sciannot.workflow.acceptance import accept, open_case
from sciannot.workflow.access import acting_on, locked
from sciannot.workflow.claims import resume, update
from sciannot.workflow.comparisons import compare_blind
from sciannot.workflow.drafts import Draft, draft_problems, read_draft
from sciannot.workflow.expiry import revive
from sciannot.workflow.ledger import book
from sciannot.workflow.models import Assignment, Case, Purpose, Review, Task
from sciannot.workflow.saving import credible_seconds, require_editable
from sciannot.workflow.states import refresh

State = Assignment.State


class Submitted(Struct):
    """`conflicts` and `outcome` answer an inspection. With `review`, the assignment now shows gold."""

    state: str
    conflicts: int | None = None
    outcome: str | None = None
    review: bool = False


def submit(
    assignment: Assignment,
    user: User,
    version: int,
    outcome: str | None = None,
    reason: str = "",
    active_seconds: float = 0,
) -> Submitted:
    """Hand in the draft as it stands at `version`. Doing so twice hands it in once."""
    with acting_on(assignment, user) as assignment:
        if assignment.state not in (State.SUBMITTED, State.DONE) or assignment.version != version:
            revive(assignment)
            require_editable(assignment, version)
            _hand_in(assignment, outcome, reason, active_seconds)
            assignment.refresh_from_db(fields=["state"])
        if assignment.task == Task.INSPECT:
            return Submitted(assignment.state, assignment.verdict.counted, assignment.verdict.outcome)
        return Submitted(assignment.state, review=assignment.purpose in qualification.PRACTICE)


def _hand_in(assignment: Assignment, outcome: str | None, reason: str, active_seconds: float) -> None:
    project, document, draft = assignment.project, assignment.document, read_draft(assignment)
    if problems := draft_problems(draft, project.schema.schema, document.content):
        raise InputError(problems[0].message)
    now = timezone.now()
    seconds = assignment.active_seconds + credible_seconds(assignment, active_seconds, now)
    update(assignment, state=State.SUBMITTED, touched_at=now, active_seconds=seconds)
    book(assignment, finished=True)
    if assignment.task == Task.INSPECT:
        return inspection.conclude(assignment, draft, outcome, reason)
    if assignment.task == Task.ADJUDICATE:
        return adjudication.conclude(assignment, draft)
    inherited = assignment.baseline.completed if assignment.baseline else []
    revision = store_revision(
        document,
        Revision.Kind.SUBMISSION,
        assignment.user,
        draft.events,
        assignment.suggestion,
        [*draft.completed, *inherited],
    )
    update(assignment, submission=revision)
    audit(project, assignment.user, "submitted", "", document.pk)
    if assignment.purpose in qualification.ON_GOLD:
        qualification.score_on_gold(assignment, draft.events)
    elif assignment.purpose == Purpose.PILOT:
        pilots.compare_if_complete(document)
    elif document.quota == 2:
        _meet_partner(assignment)
    elif _raise_disputes(assignment, draft):
        refresh(document, revised=True)
    else:
        sampling.route(assignment)


def _meet_partner(assignment: Assignment) -> None:
    """Two blind annotations take the place of an inspection."""
    document = assignment.document
    both = locked(assignment.project, document=document, seat__isnull=False, state=State.SUBMITTED)
    if len(both) == 2:
        if compare_blind(both):
            assert both[0].submission is not None
            return accept(document, both[0].submission, None, both[0].user_id, inspected=True)
        open_case(document, Case.Kind.DISAGREEMENT, [one.submission for one in both], assignment=both[0])
    refresh(document)


def _raise_disputes(assignment: Assignment, draft: Draft) -> bool:
    review: Review | None = assignment.reviews.order_by("id").last() if draft.disputes else None
    if review is None:
        return False
    version, content = assignment.project.schema, assignment.document.content
    conflicts = diff(review.before.events_under(version), review.after.events_under(version), content)
    messages = {conflict.key: conflict.message for conflict in conflicts}
    open_case(
        assignment.document,
        Case.Kind.DISPUTE,
        [review.after, assignment.submission],
        assignment=assignment,
        raised_by=assignment.user,
        text="\n".join(dispute.text for dispute in draft.disputes),
        disputes=[msgspec.to_builtins(d) | {"message": messages.get(d.key, "")} for d in draft.disputes],
    )
    update(assignment, sampled=False)
    return True


def can_withdraw(assignment: Assignment) -> bool:
    if (assignment.task, assignment.state) != (Task.ANNOTATE, State.SUBMITTED):
        return False
    document = assignment.document
    return document.state not in (document.State.INSPECTING, document.State.ADJUDICATING)


def withdraw(assignment: Assignment, user: User) -> Assignment:
    """Take a submission back, unless an inspector or the directors have it."""
    with acting_on(assignment, user) as assignment:
        if not can_withdraw(assignment):
            if assignment.state in Assignment.EDITABLE:
                return assignment
            raise Stale("It is too late to withdraw: the document is under review or finished.")
        # A new version, so that a late copy of the submit request cannot hand it in again.
        resume(assignment, version=assignment.version + 1, save_id="")
        if not assignment.returns:
            assignment.work.filter(statement=None).update(documents=0)
        refresh(assignment.document)
        audit(assignment.project, user, "withdrew the submission", "", assignment.document_id)
    return assignment
