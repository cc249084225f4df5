"""The warm models of a worker, and the questions that the web process asks of them."""

import threading
from typing import Any

import msgspec

from extraction import events
from extraction.errors import InputError
from extraction.formats.scievents import document_record
from extraction.models import Model, load_model
from sciannot.assist.archives import folder_of
from sciannot.assist.models import ModelVersion
from sciannot.corpus.models import Document
from sciannot.jobs.calls import callable_remotely

KEPT_WARM = 3

_warm: dict[str, Model] = {}
_loading = threading.Lock()


def warm(version: ModelVersion) -> Model:
    """The version's model, on one thread: two processes that each take every core slow each other tenfold."""
    model = _warm.get(version.archive)
    if model is None:
        with _loading:
            model = _warm.get(version.archive) or load_model(folder_of(version), threads=1)
            _warm[version.archive] = model
            while len(_warm) > KEPT_WARM:
                del _warm[next(iter(_warm))]
    return model


def keep_warm() -> None:
    """Load the models that were activated last, before anyone waits for them, and drop those replaced."""
    active = list(ModelVersion.objects.filter(active=True, project__archived=False).order_by("-activated_at"))
    with _loading:
        for archive in _warm.keys() - {version.archive for version in active}:
            del _warm[archive]
    for version in active[: KEPT_WARM - len(_warm)]:
        warm(version)


@callable_remotely
def predict_text(version_id: int, text: str, threshold: float | None) -> dict[str, Any]:
    model = warm(ModelVersion.objects.get(pk=version_id))
    document = events.Document.from_text("1", text)
    if not document.tokens:
        raise InputError("The text is empty.")
    (predicted,) = model.predict([document], threshold)
    return document_record(predicted)


@callable_remotely
def complete_trigger(version_id: int, document_id: int, trigger: list[int], known: list[Any]) -> list[Any]:
    model = warm(ModelVersion.objects.get(pk=version_id))
    document = Document.objects.get(pk=document_id).content
    guesses = model.complete(document, tuple(trigger), msgspec.convert(known, list[events.Event]))
    return msgspec.to_builtins(guesses)
