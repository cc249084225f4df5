"""Subpopulations are sets of sentences, as in the paper. An event belongs to the sentence of its trigger."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import ceil

from extraction.events import Document
from extraction.robustness.perplexity import perplexities

LENGTH = 50
SUBPOPULATIONS = {
    "length_up_to_50": f"Length ≤ {LENGTH}",
    "length_over_50": f"Length > {LENGTH}",
    "perplexity_top_50": "Perplexity, top 50%",
    "perplexity_top_20": "Perplexity, top 20%",
}


class Subpopulations:
    def __init__(self, documents: Sequence[Document], tick: Callable[[], None]) -> None:
        self._documents, self._tick = documents, tick
        self._sentences = [
            (i, place) for i, document in enumerate(documents) for place in document.sentence_ranges
        ]

    def tokens(self, key: str) -> list[set[int]]:
        """For each document, the tokens of its sentences that are in the subpopulation."""
        if key.startswith("length"):
            chosen = [
                item for item in self._sentences if (len(item[1]) > LENGTH) == (key == "length_over_50")
            ]
        else:
            chosen = self._most_perplexing[: ceil(len(self._sentences) * int(key[-2:]) / 100)]
        found: list[set[int]] = [set() for _ in self._documents]
        for number, place in chosen:
            found[number].update(place)
        return found

    @cached_property
    def _most_perplexing(self) -> list[tuple[int, range]]:
        texts, ranked = [], []
        for number, place in self._sentences:
            document = self._documents[number]
            written = document.text[document.spans[place[0]][0] : document.spans[place[-1]][1]]
            texts.append(" ".join(written.split()) or ".")
        for index, perplexity in perplexities(texts):
            self._tick()
            ranked.append((-perplexity, index))
        return [self._sentences[index] for _, index in sorted(ranked)]
