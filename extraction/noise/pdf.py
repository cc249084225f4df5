"""What copying from a PDF does: ligatures, hyphens at line ends, and split and joined words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from extraction.events import Document, Nugget
from extraction.events.forms import mentions
from extraction.noise.edits import Edit, editable

_LIGATURES = {"ffi": "ﬃ", "ffl": "ﬄ", "ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ"}
_LIGATURE = re.compile("|".join(_LIGATURES))
_SYLLABLE = re.compile(r"(?<=[a-z]{2})(?=[^\Waeiouy\d][aeiouy][a-z])")


def pdf(document: Document, random: Random, rate: float) -> Iterator[Edit]:
    words, gaps, starts = dict(editable(document)), document.gaps, set(document.sentence_starts)
    holders = _holders(document)
    taken = -1
    for index, word in words.items():
        if index == taken or random.random() >= rate:
            continue
        after, edits = index + 1, []
        if _LIGATURE.search(word):
            edits.append(Edit(index, after, _LIGATURE.sub(lambda match: _LIGATURES[match[0]], word)))
        if breaks := [match.start() for match in _SYLLABLE.finditer(word)]:
            place = random.choice(breaks)
            edits.append(Edit(index, after, f"{word[:place]}-\n{word[place:]}"))
        if len(word) > 3:
            place = random.randrange(1, len(word))
            edits.append(Edit(index, after, f"{word[:place]} {word[place:]}"))
        if after in words and gaps[after].isspace() and after not in starts and _may_join(index, holders):
            edits.append(Edit(index, after + 1, word + words[after]))
        if edits:
            edit = random.choice(edits)
            taken = edit.stop - 1
            yield edit


def _holders(document: Document) -> dict[int, set[Nugget]]:
    holders = defaultdict(set)
    for nugget in mentions(document.events):
        for token in nugget:
            holders[token].add(nugget)
    return holders


def _may_join(token: int, holders: dict[int, set[Nugget]]) -> bool:
    """Two nuggets must never become one, or the damaged text would have less to find."""
    own, next_ = holders[token], holders[token + 1]
    return not (own and next_) or all((token, token + 1) in pairwise(nugget) for nugget in own | next_)
