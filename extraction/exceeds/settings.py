"""The presets, and what a run of each costs."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from extraction.errors import InputError
from extraction.models import Run

Width = Annotated[int, Meta(ge=8, le=2048, multiple_of=2)]
OptionalWidth = Annotated[int, Meta(ge=0, le=2048)]
Share = Annotated[float, Meta(ge=0, lt=1)]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    window: Annotated[int, Meta(ge=32, le=1024)] | None = None
    """The most word pieces that are read at once. By default, as many as the training events call for."""
    hidden: Width = 384
    """The width of the BiLSTM, both directions together."""
    channels: Width = 192
    """The width of a cell."""
    biaffine: OptionalWidth = 15
    """The width of the Biaffine; 0 leaves it out."""
    biattention: OptionalWidth = 0
    """The width of the BiAttention; 0 leaves it out."""

    epochs: Annotated[int, Meta(ge=1)] = 20
    batch: Annotated[int, Meta(ge=1)] = 320
    """The word pieces in a step. A step takes at least one window."""
    encoder_rate: Share | None = None
    """By default 2e-4 for an encoder 384 wide, and a quarter of that for one twice as wide."""
    head_rate: Share = 2e-3
    dropout: Share = 0.25
    word_dropout: Share = 0.1
    weight_decay: Share = 0.01
    noise: Annotated[float, Meta(ge=0, le=1)] = 0
    """The share of the documents that are damaged afresh in each epoch."""


SHAPE = ("encoder", "hidden", "channels", "biaffine", "biattention")
"""The settings that a model keeps when it is trained further."""

PRESETS = {
    "fast": Settings(),
    "accurate": Settings(
        encoder="FacebookAI/roberta-base",
        window=512,
        batch=512,
        biaffine=64,
        biattention=32,
        epochs=30,
    ),
    "paper": Settings(
        encoder="google-bert/bert-base-uncased",
        window=512,
        hidden=1024,
        channels=1024,
        biaffine=1024,
        biattention=1024,
        epochs=30,
        batch=1,
        encoder_rate=1e-5,
        head_rate=1e-3,
        word_dropout=0,
    ),
}
MIN_STEPS = 300
"""A run of the preset's length is stretched to this, or a few documents would teach it nothing."""

_TOKENS_PER_CORE_SECOND = {"fast": 1000, "accurate": 150, "paper": 8}


def choose(preset: str, changes: dict[str, Any]) -> Settings:
    if preset not in PRESETS:
        raise InputError(f"there is no preset called {preset}; the presets are {', '.join(PRESETS)}")
    try:
        return msgspec.convert(msgspec.to_builtins(PRESETS[preset]) | changes, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"wrong setting: {error}") from error


def estimate_minutes(tokens: int, run: Run, cores: int) -> float:
    preset = run.preset or "fast"
    settings = choose(preset, run.settings)
    per_step = min(max(settings.batch, 200), tokens)
    amounts = [amount for amount in ((run.epochs or 0) * tokens, (run.steps or 0) * per_step) if amount]
    if not amounts and not run.minutes:
        amounts = [max(settings.epochs * tokens, MIN_STEPS * per_step)]
    rate = 60 * _TOKENS_PER_CORE_SECOND[preset] * cores**0.7
    limits = [amount / rate for amount in amounts] + ([run.minutes] if run.minutes else [])
    return min(limits) + 0.3
