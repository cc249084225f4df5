"""Seeded damage to a document's text, which its annotations follow."""

from extraction.noise.transformations import TRANSFORMATIONS, augmented, transform

__all__ = ["TRANSFORMATIONS", "augmented", "transform"]
