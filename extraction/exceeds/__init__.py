"""EXCEEDS: nested events as labels on a word-word grid. `extraction.models` is the way in."""
