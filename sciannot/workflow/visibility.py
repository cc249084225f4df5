"""Whose annotations a director may see."""

from django.db.models import Q, QuerySet

from sciannot.accounts.models import User
from sciannot.corpus.models import Document, Revision
from sciannot.projects.access import roles_of
from sciannot.projects.models import ANNOTATOR, Project
from sciannot.workflow.models import Assignment, Purpose, Task

UNDER_REVIEW = (
    Document.State.SUBMITTED,
    Document.State.INSPECTING,
    Document.State.RETURNED,
    Document.State.ADJUDICATING,
)


def blind_documents(project: Project, user: User) -> QuerySet[Assignment, int]:
    """Ids of the documents that `user` is labelling blind, or may yet be given as their second annotator."""
    State = Assignment.State
    work = project.assignments.filter(task=Task.ANNOTATE, state__in=Assignment.LIVE)
    unshared = ~Q(purpose=Purpose.OFFICIAL) | Q(document__quota=2)
    blind = unshared & Q(user=user, state=State.OPEN)
    # A submission can be withdrawn until it is compared with the others.
    uncompared = [Document.State.PILOT, Document.State.ANNOTATING]
    blind |= unshared & Q(user=user, state=State.SUBMITTED, document__state__in=uncompared)
    if ANNOTATOR in roles_of(project, user):
        blind |= Q(document__state=Document.State.QUEUED, seat__isnull=False) & ~Q(user=user)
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
