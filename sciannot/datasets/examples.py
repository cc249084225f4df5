"""Examples from accepted work, for someone who is labelling."""

import numpy as np
from django.db.models import Max, QuerySet

from sciannot.corpus.models import Document
from sciannot.datasets.contexts import Context, indexed_documents, mention_in_context
from sciannot.datasets.models import Entry
from sciannot.datasets.search import Query, matching_mentions
from sciannot.datasets.selection import Filters, entries
from sciannot.projects.models import Project
from sciannot.workflow.models import Assignment
from sciannot.workflow.visibility import blind_documents

SHOWN = 8
_READ = 40
_RECENT = 3000


def examples_for(assignment: Assignment, queries: list[Query]) -> list[Context]:
    """The newest examples that fit any of `queries`, the earlier query first, in as many labels as there are.

    They never come from the document in hand or a twin of it, from gold, or from work that is blind.
    """
    project = assignment.project
    secret = project.documents.filter(state=Document.State.ACCEPTED, gold=True).values("text_hash")
    twins = project.documents.filter(text_hash=assignment.document.text_hash).values("pk")
    chosen = (
        entries(project, Filters(), Document.State.ACCEPTED)
        .exclude(pk__in=project.documents.filter(text_hash__in=secret).values("pk"))
        .exclude(pk__in=twins)
        .exclude(pk__in=blind_documents(project, assignment.user))
    )
    latest = project.documents.aggregate(pk=Max("pk"))["pk"]
    places = _newest(project, chosen.filter(pk__gt=latest - _RECENT), queries)
    if len(places) < SHOWN:
        places = _newest(project, chosen, queries)
    contents = indexed_documents(project, {document for document, _ in places})
    contexts = (mention_in_context(contents[document][1], number) for document, number in places)
    return _varied([context for context in contexts if context])[:SHOWN]


def _newest(project: Project, chosen: QuerySet[Entry], queries: list[Query]) -> list[list[int]]:
    """The document and number of each query's latest few hits."""
    places = []
    for query in queries:
        found = [np.column_stack(batch) for batch in matching_mentions(project, chosen, query)]
        hits = np.concatenate([np.empty((0, 2), np.int64), *found])
        places += hits[np.argsort(-hits[:, 0], kind="stable")[: _READ // len(queries)]].tolist()
    return places


def _varied(contexts: list[Context]) -> list[Context]:
    """The first of each label and wording, then the second of each, and so on."""
    seen: dict[object, int] = {}

    def turn(context: Context) -> int:
        key = (context.event_type, context.role, context.nugget_type, context.words.casefold())
        seen[key] = seen.get(key, 0) + 1
        return seen[key]

    return sorted(contexts, key=turn)
