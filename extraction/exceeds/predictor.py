"""A trained EXCEEDS model."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock

import msgspec
import numpy as np
from msgspec.structs import replace
from torch import Tensor
from torch.nn import functional

from extraction.errors import InputError
from extraction.events import Argument, Document, Event, Nugget, explicit_links
from extraction.exceeds.calibration import Decoding
from extraction.exceeds.extractor import Extractor
from extraction.exceeds.precision import PEAKS, lower_precision
from extraction.exceeds.questions import Passage
from extraction.exceeds.reader import Text
from extraction.exceeds.selection import confident
from extraction.exceeds.settings import Settings
from extraction.exceeds.windows import Window
from extraction.learning import folder as files
from extraction.learning.answers import check_trigger, uncertainty
from extraction.learning.encoders import saved_encoder
from extraction.learning.hardware import choose_device, explaining_full_gpu, quick_precisions
from extraction.models import WEIGHTS, Analysis, Card, Model, Precision

_FILLERS_OFFERED = 3


class Exceeds(Model):
    def __init__(self, card: Card, extractor: Extractor, decoding: Decoding) -> None:
        super().__init__(card)
        self.extractor, self.decoding = extractor, decoding
        self._lock = Lock()
        self._recent = lru_cache(maxsize=16)(self._open)

    @explaining_full_gpu()
    def analyse(self, document: Document, threshold: float | None = None) -> Analysis:
        with self._lock:
            candidates, total = self.extractor.candidates(document)
        events = self.decoding.events(candidates)
        if threshold is None:
            chosen = self.decoding.select(events, self.schema)
        else:
            chosen = confident(events, self.schema, threshold, threshold)
        items: list[Event | Argument] = [*events, *(a for event in events for a in event.arguments)]
        confidences = np.array([item.confidence for item in items], dtype=float)
        embedding = functional.normalize(total, dim=0).tolist()
        return Analysis(explicit_links(chosen), uncertainty(confidences), embedding)

    @explaining_full_gpu()
    def complete(self, document: Document, trigger: Nugget, known: Sequence[Event] = ()) -> list[Event]:
        with self._lock:
            candidates = self._passage(document, trigger).complete(trigger, known)
        ids = {(event.type, event.trigger): event.id for event in reversed(known)}
        events = []
        for candidate in candidates:
            offered: Counter[str] = Counter()
            arguments = []
            for argument in sorted(
                self.decoding.arguments(candidate.fillers), key=lambda a: -(a.confidence or 0)
            ):
                offered[argument.role] += 1
                if offered[argument.role] <= _FILLERS_OFFERED:
                    target = ids.get((argument.linked_type or "", argument.offsets))
                    arguments.append(replace(argument, event_id=target))
            events.append(
                Event(candidate.type, trigger, tuple(arguments), None, round(candidate.probability, 4))
            )
        return events

    @explaining_full_gpu()
    def rate(self, document: Document, events: Sequence[Event]) -> tuple[Event, ...]:
        with self._lock:
            return tuple(self._passage(document, event.trigger).rate(event) for event in events)

    def _passage(self, document: Document, trigger: Nugget) -> Passage:
        check_trigger(document, trigger)
        text, windows, passages = self._recent(document.text, document.tokens)
        window = next(window for window in windows if trigger[0] in window.core)
        if window not in passages:
            passages[window] = Passage(self.extractor, text, window)
        return passages[window]

    def _open(self, text: str, tokens: tuple[str, ...]) -> tuple[Text, list[Window], dict[Window, Passage]]:
        return *self.extractor.windows(Document("", text, tokens, ())), {}


@explaining_full_gpu()
def load(
    folder: Path, card: Card, threads: int | None, device: str | None, precision: Precision | None
) -> Exceeds:
    place = choose_device(device, threads)
    tensors = files.read_tensors(folder / WEIGHTS)
    peaks: dict[str, Tensor] = {name: tensors.pop(name) for name in list(tensors) if name.startswith(PEAKS)}
    if precision == "int8" and place.type != "cpu":
        raise InputError("int8 runs only on a CPU")
    settings, decoding = msgspec.convert(card.settings, Settings), msgspec.convert(card.decoding, Decoding)
    encoder, tokenizer = saved_encoder(folder)
    extractor = Extractor(encoder, tokenizer, settings, card.schema, card.training["cased"], place)
    extractor.network.load_state_dict(tensors)
    checked = decoding.precision if decoding.precision in quick_precisions(place) else "float32"
    lower_precision(encoder, precision or checked, peaks)
    return Exceeds(card, extractor, decoding)
