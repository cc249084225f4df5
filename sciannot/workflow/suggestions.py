"""Which work may lean on a model, and handing it the model's suggestions."""

from collections.abc import Iterable, Sequence

from extraction.events import Event
from sciannot.corpus.models import Document, Suggestion, pack_events
from sciannot.projects.changes import changing
from sciannot.projects.models import Project
from sciannot.workflow.models import Assignment, Purpose, Task

_UNTOUCHED = {"task": Task.ANNOTATE, "state": Assignment.State.OPEN, "version": 0, "baseline": None}
_ASSISTED = {"document__split": Document.Split.TRAIN, "document__quota": 1, "document__gold": False}


def may_assist(assignment: Assignment) -> bool:
    """Gold, dev, test and blind work get no help, so that scores and agreement are not anchored."""
    document = assignment.document
    official = (assignment.task, assignment.purpose) == (Task.ANNOTATE, Purpose.OFFICIAL)
    return official and document.split == Document.Split.TRAIN and document.quota == 1 and not document.gold


def wanted(project: Project, count: int) -> list[Document]:
    """The documents that annotators will open next: those handed out but untouched, then the queue's head."""
    untouched = project.assignments.filter(purpose=Purpose.OFFICIAL, **_UNTOUCHED, **_ASSISTED)
    documents = list(project.documents.filter(pk__in=untouched.values("document"))[:count])
    queued = project.documents.filter(
        state=Document.State.QUEUED, start=None, quota__lte=1, split__in=["", Document.Split.TRAIN]
    )
    return documents + list(queued.order_by("-priority", "id")[: count - len(documents)])


def offer(
    project: Project, predictions: Iterable[tuple[Document, Sequence[Event]]], model: int | None
) -> None:
    """Store suggestions. An assignment keeps the one that it was first shown, and a draft is never touched."""
    rows = [
        Suggestion(document=document, schema=project.schema, packed=pack_events(events), model=model)
        for document, events in predictions
    ]
    with changing(project, None):
        for suggestion in Suggestion.objects.bulk_create(rows):
            suggestion.document.suggestion = suggestion
        Document.objects.bulk_update([row.document for row in rows], ["suggestion"])
        latest = {row.document_id: row for row in rows}
        bare = project.assignments.filter(
            purpose=Purpose.OFFICIAL, suggestion=None, **_UNTOUCHED, **_ASSISTED
        )
        for pk, document_id in bare.filter(document__in=latest).values_list("pk", "document"):
            Assignment.objects.filter(pk=pk, version=0).update(suggestion=latest[document_id])
