"""Pilot rounds: several people label the same documents blind, to try the schema out."""

from collections.abc import Collection

from django.shortcuts import get_object_or_404

from extraction.errors import InputError
from sciannot.accounts.models import User
from sciannot.corpus.models import Document
from sciannot.corpus.splits import give_split
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow.acceptance import carry_over, end_work, open_case
from sciannot.workflow.access import locked
from sciannot.workflow.claims import end_claim, new_assignment, update
from sciannot.workflow.comparisons import compare_blind
from sciannot.workflow.documents import chosen
from sciannot.workflow.drafts import Draft
from sciannot.workflow.eligibility import active_members
from sciannot.workflow.models import Assignment, Case, Purpose, Round, Task
from sciannot.workflow.states import refresh

State = Assignment.State


def start_round(
    project: Project,
    actor: User | None,
    user_ids: Collection[int],
    document_ids: Collection[int],
    makes_gold: bool,
) -> Round:
    """The documents come from the queue, or are accepted ones that are to be labelled afresh."""
    with changing(project, actor, DIRECTOR):
        members = active_members(project).filter(user__in=user_ids, annotator=True)
        people = [member.user for member in members.select_related("user")]
        if len(people) < max(2, len(set(user_ids))):
            raise InputError("A pilot round needs two or more people, each with the role of annotator.")
        pilot = project.rounds.create(
            number=project.rounds.count() + 1, schema=project.schema, makes_gold=makes_gold
        )
        for document in chosen(project, document_ids, Document.State.QUEUED, Document.State.ACCEPTED):
            if document.assignments.filter(seat__isnull=False).exists():
                raise InputError(f"Someone is annotating {document.doc_id} already.")
            end_work(document, actor)
            give_split(document)
            for user in people:
                new_assignment(
                    document, user, Task.ANNOTATE, Draft(), purpose=Purpose.PILOT, round=pilot, direct=True
                )
            refresh(document)
            audit(project, actor, "put it in a pilot round", f"round {pilot.number}", document.pk)
    return pilot


def seed_documents(project: Project, size: int, repeat: int | None) -> list[int]:
    """Ids for a new round: the documents of the round numbered `repeat`, or else the head of the queue."""
    if repeat is not None:
        earlier = project.assignments.filter(purpose=Purpose.PILOT, round__number=repeat)
        if not earlier.exists():
            raise InputError(f"There is no round {repeat}.")
        kept = earlier.exclude(document__state=Document.State.SET_ASIDE)
        return list(kept.values_list("document", flat=True).distinct())
    untouched = project.documents.filter(state=Document.State.QUEUED, quota=0).order_by("-priority", "id")
    if ids := list(untouched.values_list("pk", flat=True)[:size]):
        return ids
    raise InputError("The queue has no untouched document. Import some abstracts first.")


def compare_if_complete(document: Document) -> None:
    """Once nobody is still labelling it, send a pilot document to the directors. The caller holds the lock."""
    live = locked(document.project, document=document, purpose=Purpose.PILOT, state__in=Assignment.LIVE)
    if live and all(assignment.state == State.SUBMITTED for assignment in live):
        compare_blind(live)
        for assignment in live:
            update(assignment, state=State.DONE)
        open_case(
            document, Case.Kind.PILOT, [assignment.submission for assignment in live], assignment=live[0]
        )
    refresh(document)
    carry_over(document, None)


def close_round(project: Project, actor: User | None, number: int) -> None:
    """Stop waiting for those who have not finished, and compare what has been submitted."""
    with changing(project, actor, DIRECTOR):
        unfinished = locked(project, round=get_object_or_404(project.rounds, number=number), state=State.OPEN)
        for assignment in unfinished:
            end_claim(assignment)
        for document in project.documents.filter(
            pk__in={assignment.document_id for assignment in unfinished}
        ):
            compare_if_complete(document)
        audit(project, actor, "closed a pilot round", f"round {number}")
