"""Words in their context, for search results and examples."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from extraction.events import Document, Nugget
from sciannot.datasets.models import Entry
from sciannot.projects.models import Project

_AROUND = 12


class Context(Struct, kw_only=True):
    doc_id: str
    before: str
    words: str
    after: str
    # All None for words that are no mention; a trigger has no role.
    event: int | None = None
    event_type: str | None = None
    role: str | None = None
    nugget_type: str | None = None


def indexed_documents(project: Project, ids: Iterable[int]) -> dict[int, tuple[Entry, Document]]:
    """Each document with the events that the index holds for it."""
    found = {}
    for entry in Entry.objects.filter(pk__in=ids).select_related("document", "revision", "annotator"):
        events = entry.revision.events_under(project.schema) if entry.revision else ()
        found[entry.pk] = entry, replace(entry.document.content, events=events)
    return found


def in_context(document: Document, nugget: Nugget) -> Context:
    """The nugget, and the words before and after."""
    text, spans = document.text, document.spans
    first, last = nugget[0], max(nugget)
    start, end = max(first - _AROUND, 0), min(last + _AROUND, len(spans) - 1)
    return Context(
        doc_id=document.doc_id,
        before="… " * (start > 0) + text[spans[start][0] : spans[first][0]],
        words=document.wording(nugget),
        after=text[spans[last][1] : spans[end][1]] + " …" * (end < len(spans) - 1),
    )


def mention_in_context(document: Document, number: int) -> Context | None:
    """`number` counts triggers and arguments as the index does. None if the events have since changed."""

    for index, event in enumerate(document.events, 1):
        if number == 0:
            return replace(in_context(document, event.trigger), event=index, event_type=event.type)
        if number <= len(event.arguments):
            argument = event.arguments[number - 1]
            return replace(
                in_context(document, argument.offsets),
                event=index,
                event_type=event.type,
                role=argument.role,
                nugget_type=argument.nugget_type,
            )
        number -= 1 + len(event.arguments)
    return None
