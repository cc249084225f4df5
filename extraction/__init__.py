"""Event extraction for scientific abstracts: the event model, file formats and models. Needs no Django."""

from os import PathLike
from pathlib import Path

lazy from extraction import models
lazy from extraction.models import Model


def load_model(folder: str | PathLike[str]) -> Model:
    """Open a trained model's folder. torch is imported here, not with the package."""
    return models.load_model(Path(folder))
