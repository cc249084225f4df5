from django.db.models import Sum
from django.utils import timezone

from sciannot.workflow.models import Assignment, Purpose, Task, WorkKind


def book(assignment: Assignment, *, finished: bool) -> None:
    """Enter the active time that is not in the ledger yet and, the first time it is finished, the document."""
    booked = assignment.work.aggregate(
        documents=Sum("documents", default=0), seconds=Sum("seconds", default=0)
    )
    documents = int(finished and not booked["documents"])
    seconds = round(assignment.active_seconds - booked["seconds"], 3)
    if documents or seconds > 0:
        assignment.work.create(
            project_id=assignment.project_id,
            user_id=assignment.user_id,
            kind=_kind(assignment),
            documents=documents,
            seconds=max(seconds, 0),
            day=timezone.localdate(),
        )


def _kind(assignment: Assignment) -> WorkKind:
    if assignment.task != Task.ANNOTATE:
        return WorkKind.INSPECTION if assignment.task == Task.INSPECT else WorkKind.ADJUDICATION
    if assignment.purpose in (Purpose.OFFICIAL, Purpose.CHECK):
        return WorkKind.ANNOTATION
    return WorkKind.PILOT if assignment.purpose == Purpose.PILOT else WorkKind.QUALIFICATION
