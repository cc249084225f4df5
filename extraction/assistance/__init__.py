"""Putting a model to work for annotators: what to show, what to label next, and what to look at again."""
