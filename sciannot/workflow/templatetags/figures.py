from collections.abc import Mapping
from typing import Any

from django import template
from django.template.defaultfilters import floatformat

from sciannot.corpus.models import Document

register = template.Library()

_TONES = {
    "accepted": "ok",
    "qualified": "ok",
    "done": "ok",
    "returned": "warn",
    "adjudicating": "warn",
    "declined": "bad",
}
_TONES |= dict.fromkeys(["open", "annotating", "submitted", "inspecting", "pilot", "coaching"], "info")


@register.filter
def figure(value: float | None, decimals: int = 1) -> str:
    return floatformat(value, f"{decimals}g") if isinstance(value, int | float) else "–"


@register.filter
def spoken(name: str) -> str:
    return name.replace("_", " ")


@register.filter
def tone(state: str) -> str:
    return _TONES.get(state, "")


@register.filter
def state_label(state: str) -> str:
    return Document.State(state).label


@register.filter
def at(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping[key]
