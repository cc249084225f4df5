"""Whose annotations a director may see."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from sciannot.accounts.models import User
from sciannot.corpus.models import Document, Revision
from sciannot.projects.access import roles_of
from sciannot.projects.models import ANNOTATOR, Project
from sciannot.workflow.models import Assignment, Case, Purpose, Task

UNDER_REVIEW = (
    Document.State.SUBMITTED,
    Document.State.INSPECTING,
    Document.State.RETURNED,
    Document.State.ADJUDICATING,
)


def blind_documents(project: Project, user: User) -> QuerySet[Assignment, int]:
    """Ids of the documents that `user` is labelling blind, or may yet be given as one of two annotators."""
    State, Stage = Assignment.State, Document.State
    unfinished = [state for state in State if state != State.DONE]
    work = project.assignments.filter(task=Task.ANNOTATE, state__in=unfinished)
    # A pilot's submission can be withdrawn until it is compared with the others.
    blind = Q(user=user, state__in=Assignment.LIVE) & ~Q(purpose=Purpose.OFFICIAL)
    if ANNOTATOR in roles_of(project, user):
        skipped = Case.objects.filter(document=OuterRef("document"), kind=Case.Kind.SKIP, settled_at=None)
        uncompared = Q(document__state__in=[Stage.QUEUED, Stage.ANNOTATING]) | Q(Exists(skipped))
        blind |= Q(document__quota=2) & uncompared
    return work.filter(blind).values_list("document", flat=True)


def is_blind(document: Document, user: User) -> bool:
    return blind_documents(document.project, user).filter(document=document).exists()


def shown_revision(document: Document) -> Revision | None:
    """The accepted annotation, or else the submission under review if it is the only one."""
    if document.state == Document.State.ACCEPTED:
        return document.accepted
    if document.state in UNDER_REVIEW and document.quota == 1:
        holder = document.assignments.filter(seat__isnull=False).select_related("submission").first()
        return holder.submission if holder else None
    return None
