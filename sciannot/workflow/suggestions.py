"""Which work may lean on a model, and handing it the model's suggestions."""

from collections.abc import Iterable, Sequence

from django.db.models import Q, QuerySet, Window
from django.db.models.functions import RowNumber

from extraction.events import Event
from sciannot.corpus.models import Document, Suggestion, pack_events
from sciannot.projects.changes import changing
from sciannot.projects.models import Project
from sciannot.workflow.models import Assignment, Purpose, Task

_UNTOUCHED = {"task": Task.ANNOTATE, "state": Assignment.State.OPEN, "version": 0, "baseline": None}
_ASSISTED = {"document__split": Document.Split.TRAIN, "document__quota": 1, "document__gold": False}
_QUEUED = Q(state=Document.State.QUEUED, start=None, quota__lte=1, split__in=["", Document.Split.TRAIN])


def may_assist(assignment: Assignment) -> bool:
    """Gold, dev, test and blind work get no help, so that scores and agreement are not anchored."""
    document = assignment.document
    official = (assignment.task, assignment.purpose) == (Task.ANNOTATE, Purpose.OFFICIAL)
    return official and document.split == Document.Split.TRAIN and document.quota == 1 and not document.gold


def _waiting(project: Project) -> QuerySet[Assignment]:
    """Work that has been handed out and will take its document's suggestion when it is next opened."""
    return project.assignments.filter(purpose=Purpose.OFFICIAL, suggestion=None, **_UNTOUCHED, **_ASSISTED)


def open_to_suggestions(project: Project) -> QuerySet[Document]:
    return project.documents.filter(_QUEUED | Q(pk__in=_waiting(project).values("document")))


def wanted(project: Project, count: int) -> list[Document]:
    """What annotators will open next: `count` documents of the queue, and a fifth as many of each one's own."""
    own = _waiting(project).annotate(place=Window(RowNumber(), partition_by="user", order_by="id"))
    ids = list(own.filter(place__lte=count // 5).values_list("document", flat=True))
    # Only near the head: this is asked every few seconds, and a whole queue may be closed to suggestions.
    head = project.documents.filter(state=Document.State.QUEUED).order_by("-priority", "id")[: 10 * count]
    found = Document.objects.only("suggestion")
    queued = found.filter(_QUEUED, pk__in=head.values("pk")).order_by("-priority", "id")
    return [*found.filter(pk__in=ids), *queued[:count]]


def offer(
    project: Project, predictions: Iterable[tuple[Document, Sequence[Event]]], model: int | None
) -> None:
    rows = [
        Suggestion(document=document, schema=project.schema, packed=pack_events(events), model=model)
        for document, events in predictions
    ]
    with changing(project, None):
        for suggestion in Suggestion.objects.bulk_create(rows):
            suggestion.document.suggestion = suggestion
        Document.objects.bulk_update([row.document for row in rows], ["suggestion"])


def shown_suggestion(assignment: Assignment, model_in_use: bool) -> Suggestion | None:
    """The suggestion for work that its annotator is opening. It keeps the first that it was shown.

    Work that has been begun gets none, so a draft is never touched, and only what was seen counts as help.
    """
    if assignment.suggestion_id or assignment.version or assignment.baseline_id:
        return assignment.suggestion
    latest = assignment.document.suggestion
    if latest and (model_in_use or latest.model is None):
        if Assignment.objects.filter(pk=assignment.pk, suggestion=None, version=0).update(suggestion=latest):
            assignment.suggestion = latest
        else:
            assignment.refresh_from_db(fields=["suggestion"])
    return assignment.suggestion
