"""Events that damage to the text cost a model."""

from collections.abc import Iterator, Sequence

from extraction.events import Document, Event, Nugget
from extraction.robustness.report import Example, Passage

_CONTEXT = 6


def broken(
    original: Document, found: Sequence[Event], damaged: Document, still_found: Sequence[Event]
) -> Iterator[Example]:
    before, after = ({(event.type, event.trigger) for event in events} for events in (found, still_found))
    for old, new in zip(original.events, damaged.events, strict=True):
        if (old.type, old.trigger) in before and (new.type, new.trigger) not in after:
            instead = sorted({event.type for event in still_found if set(event.trigger) & set(new.trigger)})
            passages = _passage(original, old.trigger), _passage(damaged, new.trigger)
            yield Example(original.doc_id, old.type, *passages, instead)


def _passage(document: Document, trigger: Nugget) -> Passage:
    first = max(0, min(trigger) - _CONTEXT)
    return Passage(document.words[first : max(trigger) + 1 + _CONTEXT], tuple(i - first for i in trigger))
