"""Questions that the active model answers while the caller waits."""

from typing import Annotated, Any

import msgspec
from django.core.exceptions import PermissionDenied
from msgspec import Meta, Struct

from extraction.errors import InputError
from extraction.events import MAX_TOKENS, Argument, Event
from extraction.events.document import MAX_CHARACTERS
from extraction.events.validation import offsets_fault
from extraction.formats.scievents import ArgumentRecord, EventRecords
from sciannot.api import endpoint
from sciannot.assist import serving
from sciannot.assist.models import active_version, suggesting_version
from sciannot.fields import Id
from sciannot.jobs.calls import call
from sciannot.projects.access import in_project
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow.access import own_assignment
from sciannot.workflow.drafts import read_draft
from sciannot.workflow.models import Assignment
from sciannot.workflow.suggestions import may_assist

# A completion is wanted at once or not at all; a pasted text may have to wait for the model to load.
COMPLETION_SECONDS, PREDICTION_SECONDS = 2, 90


class Pasted(Struct, forbid_unknown_fields=True):
    """Without a `threshold` on confidence, those with the best F1 on dev apply."""

    text: str
    threshold: Annotated[float, Meta(ge=0.01, le=1)] | None = None


class Prediction(Struct):
    model: int
    document: dict[str, Any]
    """SciEvents JSON, with a confidence on each event and argument."""


@endpoint("POST", in_project(DIRECTOR))
def predict(project: Project, body: Pasted) -> Prediction:
    """Extract the events of a text with the active model. 503 if no model worker answers."""
    if len(body.text) > MAX_CHARACTERS:
        raise InputError(
            f"The text is past the limit of {MAX_TOKENS:,} tokens and {MAX_CHARACTERS:,} characters."
        )
    version = active_version(project)
    if version is None:
        raise InputError("This project has no active model that fits its schema.")
    found = call(serving.predict_text, version.pk, body.text, body.threshold, timeout=PREDICTION_SECONDS)
    return Prediction(version.number, found)


class Marked(Struct):
    """`events` are those that may be sub-events; without them, the saved draft's."""

    trigger: Annotated[list[Id], Meta(max_length=MAX_TOKENS)]
    events: EventRecords | None = None


class TypeGuess(Struct):
    type: str
    confidence: float


class Completion(Struct):
    """The trigger's likely types and, by type, candidates for the roles; the likeliest first."""

    event_types: list[TypeGuess]
    arguments: dict[str, list[ArgumentRecord]]


@endpoint("POST", own_assignment)
def complete(assignment: Assignment, body: Marked) -> Completion:
    """What the model makes of a trigger that the annotator marked. 503 if it cannot say at once."""
    version = suggesting_version(assignment.project)
    if not (version and may_assist(assignment) and assignment.state in Assignment.EDITABLE):
        raise PermissionDenied("This work is done without a model's help.")
    if fault := offsets_fault(tuple(body.trigger), assignment.document.n_tokens):
        raise InputError(f"The trigger {fault}.")
    known = (
        read_draft(assignment).events if body.events is None else [record.event() for record in body.events]
    )
    question = version.pk, assignment.document_id, body.trigger, msgspec.to_builtins(known)
    guesses = msgspec.convert(
        call(serving.complete_trigger, *question, timeout=COMPLETION_SECONDS), list[Event]
    )
    return Completion(
        [TypeGuess(guess.type, guess.confidence or 0) for guess in guesses],
        {guess.type: [_record(argument) for argument in guess.arguments] for guess in guesses},
    )


def _record(argument: Argument) -> ArgumentRecord:
    return ArgumentRecord(
        offsets=argument.offsets,
        argument_type=argument.role,
        nugget_type=argument.nugget_type,
        event_id=argument.event_id,
        confidence=argument.confidence,
    )
