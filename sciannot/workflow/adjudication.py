"""A director settles a document from the versions that a case holds."""

from django.db.models import Exists, OuterRef, QuerySet

from extraction.errors import InputError
from extraction.events import Event, phrase
from extraction.events.merge import Choice, merge
from sciannot.accounts.models import User
from sciannot.corpus.models import Document, Revision
from sciannot.corpus.revisions import store_revision
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow.acceptance import accept, open_case
from sciannot.workflow.access import locked, unsettled_case
from sciannot.workflow.claims import end_claim, new_assignment, update
from sciannot.workflow.comparisons import review_against
from sciannot.workflow.documents import chosen
from sciannot.workflow.drafts import Draft, draft_of
from sciannot.workflow.models import Assignment, Case, Task
from sciannot.workflow.visibility import blind_documents, is_blind

State = Assignment.State


def unclaimed_cases(project: Project, director: User) -> QuerySet[Case]:
    """Open cases that are settled in the editor, that nobody has taken, and that this director may see."""
    taken = Assignment.objects.filter(case=OuterRef("pk"), state=State.OPEN)
    cases = project.cases.filter(~Exists(taken), settled_at=None).exclude(kind__in=Case.ANSWERED_IN_WORDS)
    return cases.exclude(document__in=blind_documents(project, director))


def versions_of(case: Case) -> list[Revision]:
    """An annotator's submission comes before an inspector's correction."""
    versions = case.versions.select_related("author")
    return sorted(versions, key=lambda revision: (revision.kind != Revision.Kind.SUBMISSION, revision.pk))


def merged(project: Project, versions: list[Revision]) -> tuple[tuple[Event, ...], list[Choice]]:
    return merge([revision.events_under(project.schema) for revision in versions])


def start_adjudication(project: Project, actor: User, case_id: int) -> Assignment:
    """The director's assignment for a case. If another director had it, theirs ends with its draft kept."""
    with changing(project, actor, DIRECTOR):
        case = unsettled_case(project, case_id)
        if case.kind in Case.ANSWERED_IN_WORDS:
            raise InputError("This case needs an answer, not an annotation.")
        document = project.documents.get(pk=case.document_id)
        if is_blind(document, actor):
            raise InputError("You are labelling this document blind. Finish that first.")
        for held in locked(project, case=case, state=State.OPEN):
            if held.user_id == actor.pk:
                return held
            end_claim(held)
        agreed, _ = merged(project, versions_of(case))
        return new_assignment(
            document, actor, Task.ADJUDICATE, draft_of(agreed, project.schema.schema), case=case
        )


def start_correction(project: Project, actor: User, document_id: int) -> Assignment:
    """Let a director edit an accepted annotation. It stays accepted as it is until they submit."""
    with changing(project, actor, DIRECTOR):
        (document,) = chosen(project, [document_id], Document.State.ACCEPTED)
        case = document.cases.filter(kind=Case.Kind.CORRECTION, settled_at=None).first()
        case = case or open_case(document, Case.Kind.CORRECTION, [document.accepted], raised_by=actor)
        return start_adjudication(project, actor, case.pk)


def conclude(assignment: Assignment, draft: Draft) -> None:
    """Accept the director's draft. The caller holds the project's lock."""
    project, document, case, director = (
        assignment.project,
        assignment.document,
        assignment.case,
        assignment.user,
    )
    assert case is not None
    versions = versions_of(case)
    decided = {*draft.rejected, *(event.id for event in draft.events)}
    for choice in merged(project, versions)[1]:
        if choice.id not in decided:
            event = next(option for option in choice.options if option)
            name = f"{event.type} on {phrase(event.trigger, document.content)}"
            raise InputError(f"The versions differ on {name}: take one, or reject the id {choice.id!r}.")

    revision = store_revision(
        document,
        Revision.Kind.ADJUDICATION,
        director,
        draft.events,
        versions[0].suggestion,
        versions[0].completed,
    )
    update(assignment, state=State.DONE, submission=revision)
    annotator_id = document.annotator_id
    if case.assignment:
        annotator_id = case.assignment.user_id
        for annotation in locked(project, document=document, task=Task.ANNOTATE, submission__in=versions):
            review_against(annotation, revision)
        if case.assignment.round and case.assignment.round.makes_gold:
            document.gold = True
    audit(project, director, "settled", case.get_kind_display().lower(), document.pk)
    accept(document, revision, director, annotator_id, inspected=True)
