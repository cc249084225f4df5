"""Events that damage to the text cost a model."""

from collections.abc import Iterator, Sequence

from extraction.events import Document, Event, Nugget
from extraction.events.excerpts import Piece, marked
from extraction.robustness.report import Example

_CONTEXT = 6


def broken(
    original: Document, found: Sequence[Event], damaged: Document, still_found: Sequence[Event]
) -> Iterator[Example]:
    before, after = ({(event.type, event.trigger) for event in events} for events in (found, still_found))
    for old, new in zip(original.events, damaged.events, strict=True):
        if (old.type, old.trigger) in before and (new.type, new.trigger) not in after:
            instead = sorted({event.type for event in still_found if set(event.trigger) & set(new.trigger)})
            excerpts = _around(original, old.trigger), _around(damaged, new.trigger)
            yield Example(original.doc_id, old.type, original.wording(old.trigger), *excerpts, instead)


def _around(document: Document, trigger: Nugget) -> list[Piece]:
    shown = range(max(0, min(trigger) - _CONTEXT), min(len(document.tokens), max(trigger) + 1 + _CONTEXT))
    return marked(document, shown, trigger)
