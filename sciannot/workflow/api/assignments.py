"""Taking work, saving it and handing it in."""

from typing import Literal

from msgspec import Struct

from extraction.events import Nugget, explicit_links
from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.fields import Id, Text
from sciannot.projects.access import in_project, roles_of
from sciannot.projects.models import Project
from sciannot.schemas.versions import numbered
from sciannot.workflow import cases, queue, saving, submission
from sciannot.workflow.access import ROLE_FOR, own_assignment, readable_assignment
from sciannot.workflow.api.presentation import describe, question
from sciannot.workflow.api.shapes import (
    AssignmentView,
    ConflictView,
    DraftRecord,
    Question,
    Save,
    Seconds,
    conflict_views,
)
from sciannot.workflow.drafts import draft_problems, upgraded_draft
from sciannot.workflow.inspection import conflicts_in
from sciannot.workflow.models import Assignment, Task
from sciannot.workflow.waiting import Waiting, waiting_for


class Wanted(Struct):
    task: Literal["annotate", "inspect", "adjudicate"] = "annotate"


@endpoint("POST", in_project())
def take_next(project: Project, user: User, body: Wanted) -> AssignmentView | None:
    """Returned work, else the caller's open assignment, else a new one. With none, `queue/` says why."""
    assignment = queue.next_assignment(project, user, body.task)
    return describe(assignment, user) if assignment else None


@endpoint("GET", in_project())
def read_queue(project: Project, user: User) -> dict[str, Waiting]:
    """What waits for the caller, for each task that their roles allow."""
    roles = roles_of(project, user)
    return {str(task): waiting_for(project, user, task) for task, role in ROLE_FOR.items() if role in roles}


@endpoint("GET", readable_assignment)
def read_assignment(assignment: Assignment, user: User) -> AssignmentView:
    return describe(assignment, user)


class Saved(Struct):
    version: int


@endpoint("PUT", own_assignment)
def save_draft(assignment: Assignment, user: User, body: Save) -> Saved:
    """Replace the draft. 409 if `version` is stale; 400 for a fault that the draft did not have before."""
    draft, present = body.draft(), assignment.project.schema
    if body.schema_version and body.schema_version != present.number:
        draft = upgraded_draft(draft, numbered(present, body.schema_version).pk, present)
    return Saved(saving.save_draft(assignment, user, body.version, draft, body.save_id, body.active_seconds))


class ProblemView(Struct):
    rule: str
    message: str
    event: str | None
    role: str | None


class Findings(Struct):
    problems: list[ProblemView]
    conflicts: list[ConflictView]


@endpoint("POST", readable_assignment)
def check_draft(assignment: Assignment, body: DraftRecord) -> Findings:
    """What would stop this work from being submitted and, in an inspection, its conflicts. Stores nothing."""
    version, content, draft = assignment.project.schema, assignment.document.content, body.draft()
    events = explicit_links(draft.events)
    problems = draft_problems(draft, version.schema, content)
    conflicts = []
    if assignment.task == Task.INSPECT and assignment.baseline and all(p.rule != "offsets" for p in problems):
        conflicts = conflicts_in(assignment, events)
    return Findings(
        [ProblemView(p.rule, p.message, events[p.event].id, p.role) for p in problems],
        conflict_views(conflicts, content.tokens, draft.minor),
    )


class HandIn(Struct):
    """An inspector who sends the `outcome` that the rule would not give must give a `reason`."""

    version: Id
    outcome: Literal["accepted", "returned"] | None = None
    reason: Text = ""
    active_seconds: Seconds = 0


@endpoint("POST", own_assignment)
def submit(assignment: Assignment, user: User, body: HandIn) -> submission.Submitted:
    """Hand in the saved draft. Sending this again changes nothing."""
    return submission.submit(assignment, user, body.version, body.outcome, body.reason, body.active_seconds)


@endpoint("POST", own_assignment)
def withdraw(assignment: Assignment, user: User) -> AssignmentView:
    """Take a submission back. 409 once an inspector or the directors have it."""
    return describe(submission.withdraw(assignment, user), user)


class Skip(Struct):
    reason: Text


@endpoint("POST", own_assignment)
def skip(assignment: Assignment, user: User, body: Skip) -> None:
    cases.skip(assignment, user, body.reason)


class NewQuestion(Struct):
    text: Text
    offsets: Nugget = ()


@endpoint("POST", own_assignment)
def ask(assignment: Assignment, user: User, body: NewQuestion) -> Question:
    """Ask the directors about the document, or about the words at `offsets`."""
    return question(cases.ask(assignment, user, body.text, body.offsets))
