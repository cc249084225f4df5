"""Directors give documents to people, and move work from one to another."""

from collections.abc import Collection, Iterable

from extraction.errors import InputError
from sciannot.accounts.models import User
from sciannot.corpus.models import Document
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow.access import locked
from sciannot.workflow.claims import end_claim, hand_out
from sciannot.workflow.documents import chosen
from sciannot.workflow.eligibility import gets_official_work
from sciannot.workflow.models import Assignment, Purpose
from sciannot.workflow.pilots import compare_if_complete
from sciannot.workflow.queue import pool
from sciannot.workflow.states import refresh

State = Document.State


def assign(project: Project, actor: User | None, user_id: int, ids: Collection[int]) -> int:
    """Give documents to one annotator, taking each from whoever has it now. Returns how many changed hands."""
    with changing(project, actor, DIRECTOR):
        user = _annotator(project, user_id)
        documents = chosen(project, ids, State.QUEUED, State.ANNOTATING, State.RETURNED)
        return sum(_give(document, user, actor) for document in documents)


def assign_from_queue(project: Project, actor: User | None, user_id: int, count: int) -> int:
    with changing(project, actor, DIRECTOR):
        user = _annotator(project, user_id)
        return sum(_give(document, user, actor) for document in pool(project, user)[:count])


def reassign(project: Project, actor: User | None, from_id: int, to_id: int | None) -> int:
    """Move all of one person's unfinished annotation to another or, with none, back to the queue."""
    with changing(project, actor, DIRECTOR):
        user = None if to_id is None else _annotator(project, to_id)
        if from_id == to_id:
            raise InputError("Choose another person to take the work.")
        work = locked(project, user=from_id, seat__isnull=False, state__in=Assignment.EDITABLE)
        take_back(work, actor)
        for assignment in work:
            if user and assignment.document.state == State.QUEUED:
                _give(assignment.document, user, actor)
        return len(work)


def take_back(assignments: Iterable[Assignment], actor: User | None) -> None:
    """End one person's unfinished assignments, drafts kept. The caller holds the project's lock."""
    for assignment in assignments:
        assignment.document = assignment.project.documents.get(pk=assignment.document_id)
        end_claim(assignment)
        if assignment.purpose == Purpose.PILOT:
            compare_if_complete(assignment.document)
        else:
            refresh(assignment.document)
        audit(
            assignment.project,
            actor,
            "took it back",
            f"from {assignment.user.username}",
            assignment.document_id,
        )


def _annotator(project: Project, user_id: int) -> User:
    member = project.members.filter(user=user_id).first()
    if member is None or not gets_official_work(project, member.user):
        raise InputError("Documents can be given only to a qualified annotator of this project.")
    return member.user


def _give(document: Document, user: User, actor: User | None) -> bool:
    """False if the person holds a seat on it already."""
    seated = locked(document.project, document=document, seat__isnull=False)
    if any(assignment.user_id == user.pk for assignment in seated):
        return False
    if document.state != State.QUEUED:
        holder = min((a for a in seated if a.state in Assignment.EDITABLE), key=lambda a: a.touched_at)
        holder.document = document
        end_claim(holder)
    hand_out(document, user, direct=True)
    audit(document.project, actor, "assigned it", f"to {user.username}", document.pk)
    return True
