"""What one window of the grid says about nuggets that a person has marked."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from extraction.events import LINK_PREFIX, Event, Nugget
from extraction.events.forms import is_inconsecutive
from extraction.exceeds.decoding import Candidate, attach, find_nuggets
from extraction.exceeds.extractor import Extractor, moved, shifted
from extraction.exceeds.grid import Nuggets
from extraction.exceeds.reader import Text
from extraction.exceeds.windows import Window
from extraction.learning.answers import TYPES_OFFERED, rated_alone

_IMPOSSIBLE = 1e-9


class Passage:
    """A window that the network has read. Offsets in and out are the document's."""

    def __init__(self, extractor: Extractor, text: Text, window: Window) -> None:
        self._extractor, self._labels, self._window = extractor, extractor.labels, window
        (self._words,) = extractor.read(text, [window])

    def complete(self, trigger: Nugget, known: Sequence[Event]) -> list[Candidate]:
        """The likeliest types of `trigger`, given that it is one, and its known ones, each with its fillers."""
        labels, window = self._labels, self._window
        trigger = self._own(tuple(offset for offset in trigger if window.start <= offset < window.stop))
        types = self._closings([trigger])[0, labels.first_event : labels.kinds] + _IMPOSSIBLE
        types /= types.sum()
        chosen = {labels.type_index.get(event.type) for event in known if self._own(event.trigger) == trigger}
        ranked = enumerate(np.argsort(-types).tolist())
        triggers = [
            (trigger, c, float(types[c])) for rank, c in ranked if rank < TYPES_OFFERED or c in chosen
        ]
        found = attach(triggers, self._nuggets(known), partial(self._extractor.links, self._words), labels)
        return [moved(candidate, window.start) for candidate in found]

    def rate(self, event: Event) -> Event:
        labels, trigger = self._labels, self._own(event.trigger)
        code = labels.type_index.get(event.type)
        if code is None or not trigger:
            return rated_alone(event, None)
        nuggets = [trigger, *(self._own(argument.offsets) or trigger for argument in event.arguments)]
        closings = self._closings(nuggets).astype(float)
        broken = closings[:, labels.broken]
        closings *= np.where([is_inconsecutive(nugget) for nugget in nuggets], broken, 1 - broken)[:, None]
        pairs = np.array([(trigger[-1], code, nugget[0], nugget[-1]) for nugget in nuggets])
        links = self._extractor.links(self._words, pairs)
        rated = []
        for argument, kinds, roles in zip(event.arguments, closings[1:], links[1:], strict=True):
            kind, role = labels.kind_of(code, argument), labels.role_index.get(argument.role)
            legal = kind is not None and role is not None and labels.legal[code, role, kind]
            probability = None
            if (
                legal
                and argument.nugget_type == labels.nugget_types[kind or 0]
                and self._own(argument.offsets)
            ):
                # A sub-event answers for its own trigger.
                nugget = 1 if argument.linked_type else kinds[kind]
                probability = max(float(roles[role] * nugget), _IMPOSSIBLE)
            rated.append(replace(argument, confidence=probability))
        confidence = max(float(closings[0, labels.first_event + code]), _IMPOSSIBLE)
        return replace(event, confidence=confidence, arguments=tuple(rated))

    def _own(self, nugget: Nugget) -> Nugget:
        """Counted from the window's start, or empty if it does not lie within."""
        start, stop, _ = self._window
        return shifted(nugget, -start) if all(start <= offset < stop for offset in nugget) else ()

    def _closings(self, nuggets: Sequence[Nugget]) -> np.ndarray:
        return self._extractor.chains(
            self._words, [(nugget[-1], nugget[0]) for nugget in nuggets]
        ).probabilities

    def _nuggets(self, known: Sequence[Event]) -> Nuggets:
        """The known events in place of the predicted ones, and their arguments as certain nuggets."""
        labels = self._labels
        nuggets = find_nuggets(self._extractor.chains(self._words), labels)
        nuggets.kinds[:, labels.first_event :] = 0
        rows = dict(zip(*nuggets, strict=True))
        marked = [(event.trigger, LINK_PREFIX + event.type) for event in known]
        marked += [(a.offsets, a.nugget_type or "") for e in known for a in e.arguments if not a.linked_type]
        for offsets, name in marked:
            if name in labels.kind_index and (own := self._own(offsets)):
                rows.setdefault(own, np.zeros(labels.kinds, dtype=np.float32))[labels.kind_index[name]] = 1
        return Nuggets(list(rows), np.array(list(rows.values()), dtype=np.float32).reshape(-1, labels.kinds))
