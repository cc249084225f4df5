"""How every page writes figures, states and choices."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.template.defaultfilters import floatformat
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst

from sciannot.corpus.models import Document
from sciannot.workflow.api.documents import DocumentRow

register = template.Library()

SCORES = {
    "TI": "Trigger identification",
    "TC": "Trigger classification",
    "AI": "Argument identification",
    "AC": "Argument classification",
    "EC": "Event correlation",
    "EC-typed": "Event correlation, with the sub-event's type",
}
MARKS = {"gold": "Gold", "uninspected": "Uninspected", "double": "Annotated twice"}
_TONES = {
    **dict.fromkeys(["accepted", "qualified", "done"], "ok"),
    **dict.fromkeys(["returned", "adjudicating", "gold"], "warn"),
    **dict.fromkeys(["declined", "failed"], "bad"),
    **dict.fromkeys(
        ["open", "annotating", "submitted", "inspecting", "pilot", "coaching", "running"], "info"
    ),
}


@register.filter
def figure(value: float | None, decimals: int = 1) -> str:
    return floatformat(value, f"{decimals}g") if isinstance(value, int | float) else "–"


@register.filter
def spoken(code: str) -> str:
    return capfirst(code.replace("_", " "))


@register.filter
def badge(code: str, label: str = "") -> str:
    return format_html('<span class="badge {}">{}</span>', _TONES.get(code, ""), label or spoken(code))


@register.filter
def state_badge(state: str) -> str:
    return badge(state, Document.State(state).label)


@register.filter
def document_badges(document: Document | DocumentRow) -> str:
    """Its state, and the marks that the list of documents can filter by."""
    uninspected = document.state == Document.State.ACCEPTED and not (document.inspected or document.gold)
    held = {"gold": document.gold, "uninspected": uninspected, "double": document.quota == 2}
    badges = [state_badge(document.state), *(badge(mark, MARKS[mark]) for mark in MARKS if held[mark])]
    return format_html_join(" ", "{}", zip(badges))


@register.filter
def score_name(score: str) -> str:
    return format_html('<abbr title="{}">{}</abbr>', SCORES[score], score)


@register.simple_tag
def options(choices: Iterable[tuple[Any, str]], chosen: Any = None) -> str:
    """The options of a select, from pairs of value and label."""
    rows = ((value, " selected" if value == chosen else "", label) for value, label in choices)
    return format_html_join("", '<option value="{}"{}>{}</option>', rows)


@register.filter
def at(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping[key]
