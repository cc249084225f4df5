"""The paper's Table 2, its four variants, and what a run costs."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from extraction.errors import InputError
from extraction.models import Run

KIND = "a-mdl-eegcn"
Width = Annotated[int, Meta(ge=1, le=2048)]
Share = Annotated[float, Meta(ge=0, lt=1)]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    """The word vectors start from its input embeddings."""
    vectors: str | None = None
    """A text file of GloVe or word2vec vectors to start from instead."""
    distances: bool = True
    """Label the pairs of words that are two and three hops apart (MDL)."""
    attention: bool = True
    """Weigh each updated edge by its two words (A)."""
    word: Width = 100
    entity: Width = 50
    edge: Width = 50
    lstm: Width = 100
    """The width of each direction."""
    node: Width = 150
    layers: Annotated[int, Meta(ge=1, le=8)] = 2

    epochs: Annotated[int, Meta(ge=1)] = 100
    batch: Annotated[int, Meta(ge=1)] = 30
    """The sentences in a step."""
    rate: Share = 1e-3
    bias_weight: Annotated[float, Meta(ge=1, le=1000)] = 5
    """How much more the loss counts on a trigger's words."""
    dropout: Share = 0.3
    noise: Annotated[float, Meta(ge=0, le=1)] = 0
    """The share of the documents that are damaged afresh in each epoch."""


PRESETS = {
    "ee-gcn": Settings(distances=False, attention=False),
    "mdl-eegcn": Settings(attention=False),
    "a-eegcn": Settings(distances=False),
    KIND: Settings(),
}
_TOKENS_PER_SECOND = 15_000


def choose(run: Run) -> Settings:
    preset = run.preset or KIND
    if preset not in PRESETS:
        raise InputError(f"the detector has no preset called {preset}; its presets are {', '.join(PRESETS)}")
    changes: dict[str, Any] = run.settings | ({"encoder": run.encoder} if run.encoder else {})
    try:
        return msgspec.convert(msgspec.to_builtins(PRESETS[preset]) | changes, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"wrong setting: {error}") from error


def variant(settings: Settings) -> str:
    switches = (settings.distances, settings.attention)
    return next(name for name, other in PRESETS.items() if (other.distances, other.attention) == switches)


def estimate_minutes(tokens: int, run: Run, cores: int) -> float:
    settings = choose(run)
    epochs = run.epochs or (None if run.minutes or run.steps else settings.epochs)
    amounts = [(epochs or 0) * tokens, (run.steps or 0) * min(30 * settings.batch, tokens)]
    limits = [amount / (60 * _TOKENS_PER_SECOND) for amount in amounts] + [run.minutes or 0]
    return min(filter(None, limits), default=0) + 0.3
