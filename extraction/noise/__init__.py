"""Seeded damage to a document's text, which its annotations follow."""

from extraction.noise.language import Missing
from extraction.noise.transformations import TRANSFORMATIONS, augmentation, transform

__all__ = ["TRANSFORMATIONS", "Missing", "augmentation", "transform"]
