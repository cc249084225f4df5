"""How the team has been labelling lately: examples for the guidelines, and each role's usual fillers."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join

from extraction.events import Event, Nugget
from extraction.events.excerpts import excerpt
from sciannot.corpus.models import Document, Revision
from sciannot.projects.models import Project
from sciannot.workflow.models import Assignment

EXAMPLES = 2


def _latest(project: Project, count: int) -> QuerySet[Revision]:
    """Accepted revisions. Gold is secret, and so is a twin of it or of a text that someone is labelling."""
    accepted = project.documents.filter(state=Document.State.ACCEPTED)
    gold = accepted.filter(gold__in=[True]).values("text_hash")
    in_hand = project.assignments.filter(state__in=Assignment.LIVE).values("document__text_hash")
    open_to_all = accepted.filter(gold__in=[False]).exclude(text_hash__in=gold).exclude(text_hash__in=in_hand)
    newest = open_to_all.order_by("-accepted_at")
    return Revision.objects.filter(pk__in=list(newest.values_list("accepted", flat=True)[:count])).order_by(
        "-id"
    )


def filler_counts(project: Project) -> Counter[tuple[str, str, str | None]]:
    """How often each (event type, role, nugget type) was used."""
    events = (event for revision in _latest(project, 60) for event in revision.events_under(project.schema))
    return Counter((event.type, a.role, a.nugget_type) for event in events for a in event.arguments)


def guideline_examples(project: Project) -> Callable[[str], str]:
    """Gives the HTML for a topic such as "PRP" or "PRP.Content"."""

    @cache
    def found() -> dict[str, dict[int, tuple[Event, Nugget]]]:
        topics: dict[str, dict[int, tuple[Event, Nugget]]] = {}
        for revision in _latest(project, 300):
            for event in revision.events_under(project.schema):
                topics.setdefault(event.type, {}).setdefault(revision.document_id, (event, event.trigger))
                for a in event.arguments:
                    topics.setdefault(f"{event.type}.{a.role}", {}).setdefault(
                        revision.document_id, (event, a.offsets)
                    )
        return topics

    def examples(topic: str) -> str:
        chosen = dict(list(found().get(topic, {}).items())[:EXAMPLES])
        if not chosen:
            return format_html('<p class="muted">No accepted document has an example of {} yet.</p>', topic)
        return "".join(
            _example(document, *chosen[document.pk]) for document in Document.objects.filter(pk__in=chosen)
        )

    return examples


def _example(document: Document, event: Event, nugget: Nugget) -> str:
    pieces = excerpt(document.content, event.trigger, nugget)
    roles = ((a.role, document.content.wording(a.offsets)) for a in event.arguments)
    return format_html(
        '<blockquote class="example"><p>{}</p><p><small>{}</small></p></blockquote>',
        render_to_string("parts/excerpt.html", {"pieces": pieces}),
        format_html_join(" · ", "<strong>{}</strong> {}", roles),
    )
