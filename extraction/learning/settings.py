"""Presets, changes to them, and how long a run takes."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from extraction.errors import InputError
from extraction.models import Run

Count = Annotated[int, Meta(ge=1)]
BelowOne = Annotated[float, Meta(ge=0, lt=1)]
_LOADING_MINUTES = 0.3


class CommonSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    noise: Annotated[float, Meta(ge=0, le=1)] = 0.0
    """The share of the documents that are damaged afresh in each epoch."""


def from_preset[Settings: CommonSettings](
    presets: Mapping[str, Settings], name: str, run: Run, kept: Mapping[str, Any] | None = None
) -> Settings:
    """A preset, changed by what is `kept` of an earlier model and then by the run. Values may be given as text."""
    if name not in presets:
        raise InputError(f"{run.kind} has no preset called {name}; the presets are {', '.join(presets)}")
    settings = presets[name]
    changes = {**(kept or {}), **run.settings, **({"encoder": run.encoder} if run.encoder else {})}
    for key, value in changes.items():
        fields = msgspec.to_builtins(settings)
        if key not in fields:
            raise InputError(f"{run.kind} has no setting called {key}; the settings are {', '.join(fields)}")
        try:
            settings = msgspec.convert(fields | {key: value}, type(settings), strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"{key} cannot be {value}. {str(error).partition(' - at ')[0]}") from error
    return settings


def minutes_of(run: Run, tokens: int, per_step: int, usual: int, per_second: float) -> float:
    """Until the first of a run's limits. All is counted in tokens; a run without a limit reads `usual`."""
    amounts = [(run.epochs or 0) * tokens, (run.steps or 0) * per_step] if run.has_limit else [usual]
    limits = [run.minutes, *(amount / (60 * per_second) for amount in amounts)]
    return min(filter(None, limits), default=0) + _LOADING_MINUTES
