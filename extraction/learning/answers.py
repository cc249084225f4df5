"""What both kinds of model do alike when they are asked about a document."""

import numpy as np
from msgspec.structs import replace

from extraction.errors import InputError
from extraction.events import Document, Event, Nugget
from extraction.events.validation import offsets_fault

TYPES_OFFERED = 5
"""For a trigger that is to be completed."""


def uncertainty(confidences: np.ndarray) -> float:
    """The share of its guesses that a model expects to be wrong. With nothing guessed, it is a half."""
    return float((confidences @ (1 - confidences) + 0.5) / (confidences.sum() + 1))


def check_trigger(document: Document, trigger: Nugget) -> None:
    if fault := offsets_fault(trigger, len(document.tokens)):
        raise InputError(f"the trigger {fault}")


def rated_alone(event: Event, confidence: float | None) -> Event:
    """With this confidence, and none for its arguments."""
    arguments = tuple(replace(argument, confidence=None) for argument in event.arguments)
    return replace(event, confidence=confidence, arguments=arguments)
