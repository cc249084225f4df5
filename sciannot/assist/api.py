from datetime import datetime
from typing import Annotated, Any

import msgspec
from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta, Struct, UnsetType
from rest_framework.exceptions import APIException
from rest_framework.request import Request

from extraction.assistance.doubts import Doubt
from extraction.errors import InputError
from extraction.events import MAX_TOKENS, Argument, Event
from extraction.events.document import MAX_CHARACTERS
from extraction.events.validation import offsets_fault
from extraction.formats.scievents import ArgumentRecord, EventRecords
from sciannot.accounts.models import User
from sciannot.api import Id, Line, endpoint, given
from sciannot.assist import checking, control, serving, suggesting, versions
from sciannot.assist.archives import MOST_BYTES
from sciannot.assist.models import ModelVersion, active_version, preferences_of, suggesting_version
from sciannot.jobs.api import JobStatus, describe
from sciannot.jobs.calls import Unavailable, call
from sciannot.projects.access import access_project, in_project
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow.access import own_assignment
from sciannot.workflow.drafts import read_draft
from sciannot.workflow.models import Assignment
from sciannot.workflow.suggestions import may_assist

Minutes = Annotated[float, Meta(gt=0, le=7 * 24 * 60)]
# A completion is wanted at once or not at all; a pasted text may have to wait for the model to load.
COMPLETION_SECONDS, PREDICTION_SECONDS = 2, 90


class NoAnswer(APIException):
    status_code, default_code = 503, "unavailable"


def _ask(function: Any, *arguments: Any, timeout: float) -> Any:
    try:
        return call(function, *arguments, timeout=timeout)
    except Unavailable as error:
        raise NoAnswer(str(error)) from error


def access_version(user: User, parts: dict[str, Any]) -> ModelVersion:
    project = access_project(user, parts.pop("slug"), DIRECTOR)
    return get_object_or_404(project.model_versions, number=parts.pop("model_number"))


class Version(Struct):
    """Scores are F1 by metric, on dev unless named otherwise."""

    number: int
    origin: str
    ready: bool
    active: bool
    misfit: str
    """Why it no longer fits the project's schema; empty if it does."""
    schema_version: int
    created_at: datetime
    train_documents: int
    dev_documents: int
    settings: dict[str, Any]
    scores: dict[str, float]
    test_scores: dict[str, float]
    job: JobStatus
    url: str


@endpoint("GET", access_version)
def read_version(version: ModelVersion) -> Version:
    return Version(
        version.number,
        version.origin,
        bool(version.archive),
        version.active,
        version.misfit,
        version.schema.number,
        version.created_at,
        version.n_train,
        len(version.dev),
        version.settings,
        version.scores,
        version.test_scores,
        describe(version.job),
        version.get_absolute_url(),
    )


@endpoint("GET", in_project(DIRECTOR))
def list_versions(project: Project) -> list[Version]:
    """The project's model versions, newest first."""
    return [read_version(version) for version in project.model_versions.select_related("job", "schema")]


class Training(Struct, forbid_unknown_fields=True):
    """Without `minutes`, a run lasts as long as its preset needs. Only an administrator names an `encoder`."""

    preset: Line | None = None
    minutes: Minutes | None = None
    encoder: Line | None = None
    afresh: bool = False
    noisy: bool | None = None
    """Whether to train on damaged copies too. By default, as the version before was."""


@endpoint("POST", in_project(DIRECTOR), status=202)
def train(project: Project, user: User, body: Training) -> Version:
    """Train a new version on the accepted documents. It is activated if it beats the active one on dev."""
    return read_version(versions.start_training(project, user, **msgspec.structs.asdict(body)))


@endpoint("POST", in_project(DIRECTOR), status=202)
def upload(project: Project, user: User, request: Request) -> Version:
    """Add a model: a zip of its folder, as the multipart field `file`."""
    if int(request.headers.get("Content-Length") or 0) > MOST_BYTES:
        raise InputError("The file is larger than the limit of 1 GB.")
    file = request.FILES.get("file")
    if file is None:
        raise InputError("Send the model's zip file as the form field `file`.")
    return read_version(versions.start_upload(project, user, file))


@endpoint("POST", access_version)
def activate(version: ModelVersion, user: User) -> Version:
    """Use this version from now on. Activating an earlier one rolls back."""
    versions.activate(version, user)
    return read_version(version)


@endpoint("POST", access_version, status=202)
def score_on_test(version: ModelVersion, user: User) -> JobStatus:
    """Fill in the version's `test_scores`."""
    return describe(versions.start_test(version, user))


@endpoint("GET", access_version)
def download(version: ModelVersion) -> FileResponse:
    """The model's folder as a zip, for `sciannot predict` or for another project."""
    versions.require_model(version)
    name = f"{version.project.slug}-model-{version.number}.zip"
    return FileResponse(default_storage.open(version.archive), as_attachment=True, filename=name)


class Preferences(Struct, forbid_unknown_fields=True):
    automatic: bool | UnsetType = UNSET
    first_at: Annotated[int, Meta(ge=2, le=1_000_000)] | UnsetType = UNSET
    suggest: bool | UnsetType = UNSET
    uncertain_first: bool | UnsetType = UNSET


@endpoint("GET", in_project(DIRECTOR))
def read_preferences(project: Project) -> Preferences:
    """Whether models train by themselves and from how many documents, suggest, and order the queue."""
    preferences = preferences_of(project)
    return Preferences(*(getattr(preferences, name) for name in Preferences.__struct_fields__))


@endpoint("PATCH", in_project(DIRECTOR))
def change_preferences(project: Project, user: User, body: Preferences) -> Preferences:
    versions.change_preferences(project, user, **given(body))
    return read_preferences(project)


@endpoint("POST", in_project(DIRECTOR), status=202)
def pre_annotate(project: Project, user: User) -> list[JobStatus]:
    """Pre-annotate the whole queue, in chunks that all model workers share."""
    return [describe(job) for job in suggesting.start_bulk(project, user)]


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
    found = _ask(serving.predict_text, version.pk, body.text, body.threshold, timeout=PREDICTION_SECONDS)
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
        _ask(serving.complete_trigger, *question, timeout=COMPLETION_SECONDS), list[Event]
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


class Mistakes(Struct):
    document: int
    doc_id: str
    risk: float
    doubts: list[Doubt]


@endpoint("GET", in_project(DIRECTOR))
def list_mistakes(project: Project) -> list[Mistakes]:
    """The fifty accepted documents that most surprise a model which has not seen them."""
    return [
        Mistakes(row.pk, row.doc_id, opinion.risk or 0, msgspec.convert(opinion.doubts, list[Doubt]))
        for row in checking.probable_mistakes(project)[:50]
        if row.accepted and (opinion := row.accepted.opinion)
    ]


class CrossCheck(Struct, forbid_unknown_fields=True):
    minutes: Minutes = 10


@endpoint("POST", in_project(DIRECTOR), status=202)
def cross_check(project: Project, user: User, body: CrossCheck) -> JobStatus:
    """Check the accepted documents that every model has seen, with two models trained for the purpose."""
    return describe(checking.start_cross_check(project, user, body.minutes))


@endpoint("DELETE", in_project(DIRECTOR))
def dismiss(project: Project, user: User, document_id: int) -> None:
    """Take a document off the list of probable mistakes."""
    checking.dismiss(project, user, get_object_or_404(project.documents, pk=document_id))


@endpoint("GET", in_project(DIRECTOR))
def read_worth(project: Project) -> control.Worth:
    """Time, conflicts and agreement with the model, with suggestions and in the random control group."""
    return control.worth(project)
