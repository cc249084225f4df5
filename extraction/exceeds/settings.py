"""The presets, and what a run of each costs."""

from typing import Annotated

from msgspec import Meta

from extraction.errors import InputError
from extraction.learning.settings import BelowOne, CommonSettings, Count, from_preset, minutes_of
from extraction.models import Run, read_card

Width = Annotated[int, Meta(ge=8, le=2048, multiple_of=2)]
OptionalWidth = Annotated[int, Meta(ge=0, le=2048)]


class Settings(CommonSettings, frozen=True, kw_only=True):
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

    epochs: Count = 20
    batch: Count = 320
    """The word pieces in a step. A step takes at least one window."""
    encoder_rate: BelowOne | None = None
    """By default 2e-4 for an encoder 384 wide, and a quarter of that for one twice as wide."""
    head_rate: BelowOne = 2e-3
    dropout: BelowOne = 0.25
    word_dropout: BelowOne = 0.1
    weight_decay: BelowOne = 0.01


_SHAPE = ("encoder", "hidden", "channels", "biaffine", "biattention")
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
        word_dropout=0.0,
    ),
}
MIN_STEPS = 300
"""A run of the preset's length is stretched to this, or a few documents would teach it nothing."""

_TOKENS_PER_CORE_SECOND = {"fast": 1000, "accurate": 150, "paper": 8}


def choose(run: Run, gpu: bool = False) -> tuple[str, Settings]:
    """The run's preset and settings."""
    earlier = read_card(run.start_from) if run.start_from else None
    preset = run.preset or (earlier.preset if earlier else "accurate" if gpu else "fast")
    if earlier and earlier.kind != run.kind:
        raise InputError(f"{run.start_from} holds a model of the kind {earlier.kind}, not {run.kind}")
    shape = {name: value for name, value in earlier.settings.items() if name in _SHAPE} if earlier else {}
    settings = from_preset(PRESETS, preset, run, shape)
    if altered := [name for name, value in shape.items() if getattr(settings, name) != value]:
        raise InputError(f"a model that is trained further keeps its {altered[0]}, {shape[altered[0]]}")
    return preset, settings


def estimate_minutes(tokens: int, run: Run, cores: int) -> float:
    preset, settings = choose(run)
    per_step = min(max(settings.batch, 200), tokens)
    usual = max(settings.epochs * tokens, MIN_STEPS * per_step)
    return minutes_of(run, tokens, per_step, usual, _TOKENS_PER_CORE_SECOND[preset] * cores**0.7)
