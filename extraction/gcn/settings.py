"""The paper's Table 2, its four variants, and what a run costs."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta

from extraction.errors import InputError
from extraction.learning.settings import BelowOne, CommonSettings, Count, from_preset, minutes_of
from extraction.models import Run

KIND = "a-mdl-eegcn"
Width = Annotated[int, Meta(ge=1, le=2048)]


class Settings(CommonSettings, frozen=True, kw_only=True):
    vectors: str | None = None
    """A text file of GloVe or word2vec vectors to start from, in place of the encoder's input embeddings."""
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

    epochs: Count = 100
    batch: Count = 30
    """The sentences in a step."""
    rate: BelowOne = 1e-3
    bias_weight: Annotated[float, Meta(ge=1, le=1000)] = 5.0
    """How much more the loss counts on a trigger's words."""
    dropout: BelowOne = 0.3


PRESETS = {
    "ee-gcn": Settings(distances=False, attention=False),
    "mdl-eegcn": Settings(attention=False),
    "a-eegcn": Settings(distances=False),
    KIND: Settings(),
}
_TOKENS_PER_SECOND = 15_000


def choose(run: Run) -> tuple[str, Settings]:
    """The variant that the run's settings amount to, and those settings."""
    if run.start_from:
        raise InputError("the detector is always trained afresh, not from an earlier model")
    settings = from_preset(PRESETS, run.preset or KIND, run)
    if settings.vectors and not Path(settings.vectors).is_file():
        raise InputError(f"{settings.vectors}: there is no such file of word vectors")
    variants = {(preset.distances, preset.attention): name for name, preset in PRESETS.items()}
    return variants[settings.distances, settings.attention], settings


def estimate_minutes(tokens: int, run: Run, cores: int) -> float:
    _, settings = choose(run)
    per_step = min(30 * settings.batch, tokens)
    return minutes_of(run, tokens, per_step, settings.epochs * tokens, _TOKENS_PER_SECOND)
