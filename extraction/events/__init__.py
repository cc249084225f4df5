"""The one event model, shared by the editor's API, importers, inspection, agreement and the models."""

from extraction.events.builtin import SCIEVENTS
from extraction.events.diff import Conflict, align, diff
from extraction.events.document import MAX_TOKENS, Document
from extraction.events.event import LINK_PREFIX, MAX_EVENTS, Argument, Event, Nugget, phrase
from extraction.events.links import explicit_links, implicit_links, link_targets
from extraction.events.schema import Schema
from extraction.events.scores import Score, score
from extraction.events.validation import Problem, validate

__all__ = [
    "LINK_PREFIX",
    "MAX_EVENTS",
    "MAX_TOKENS",
    "SCIEVENTS",
    "Argument",
    "Conflict",
    "Document",
    "Event",
    "Nugget",
    "Problem",
    "Schema",
    "Score",
    "align",
    "diff",
    "explicit_links",
    "implicit_links",
    "link_targets",
    "phrase",
    "score",
    "validate",
]
