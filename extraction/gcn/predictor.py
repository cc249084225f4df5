"""A trained detector. It finds triggers and their types, and no arguments."""

from collections.abc import Sequence
from math import log
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from msgspec import Struct
from torch.nn import functional

from extraction.errors import InputError
from extraction.events import MAX_EVENTS, Document, Event, Nugget, explicit_links
from extraction.gcn.network import Network
from extraction.gcn.sentences import OUTSIDE, Reader, Sentence, batch_of
from extraction.gcn.settings import Settings
from extraction.gcn.vocabulary import Vocabulary
from extraction.learning import folder as files
from extraction.learning.answers import TYPES_OFFERED, check_trigger, rated_alone, uncertainty
from extraction.learning.hardware import choose_device, explaining_full_gpu
from extraction.models import WEIGHTS, Analysis, Card, Model, Precision
from extraction.noise import parser


class Decoding(Struct, frozen=True):
    relations: list[str]
    """The parser's labels, in the order of their embeddings."""
    threshold: float


class Tags(NamedTuple):
    """What the network makes of one document."""

    types: np.ndarray
    """[tokens, event types]: the probability of being in a trigger of that type."""
    continues: np.ndarray
    """[tokens, event types]: whether I is likelier than B."""
    embedding: list[float]

    def events(self, codes: Sequence[str], threshold: float) -> list[Event]:
        best, chances = self.types.argmax(1), self.types.max(1)
        runs: list[list[int]] = []
        for token in np.flatnonzero(chances >= threshold).tolist():
            follows = runs and runs[-1][-1] == token - 1 and best[token - 1] == best[token]
            if follows and self.continues[token, best[token]]:
                runs[-1].append(token)
            else:
                runs.append([token])
        kept = sorted(sorted(runs, key=lambda run: -chances[run].min())[:MAX_EVENTS])
        return [
            Event(codes[best[r[0]]], tuple(r), confidence=round(float(chances[r].min()), 4)) for r in kept
        ]


@explaining_full_gpu()
@torch.inference_mode()
def tag(network: Network, sentences: Sequence[Sentence]) -> Tags:
    size, device = network.settings.batch, network.entities.device
    outputs = [network(batch_of(sentences[i : i + size], device)) for i in range(0, len(sentences), size)]
    logits, _, states = map(torch.cat, zip(*outputs, strict=True))
    # The biased loss multiplied the odds of every trigger tag by its weight.
    logits[:, OUTSIDE] += log(network.settings.bias_weight)
    begins, insides = logits.softmax(-1)[:, 1:].unflatten(1, (-1, 2)).cpu().numpy().transpose(2, 0, 1)
    continues = insides > begins
    continues[np.cumsum([len(sentence.heads) for sentence in sentences[:-1]], dtype=int)] = False
    return Tags(begins + insides, continues, functional.normalize(states.mean(0), dim=0).tolist())


class Detector(Model):
    def __init__(self, card: Card, reader: Reader, network: Network, threshold: float) -> None:
        super().__init__(card)
        self.reader, self.network, self.threshold = reader, network.eval(), threshold

    def analyse(self, document: Document, threshold: float | None = None) -> Analysis:
        if not document.tokens:
            return Analysis((), 0, [0.0] * self.network.settings.node)
        tags = tag(self.network, self.reader.sentences(document))
        events = tags.events(
            list(self.reader.event_types), self.threshold if threshold is None else threshold
        )
        return Analysis(explicit_links(events), uncertainty(tags.types.max(1)), tags.embedding)

    def complete(self, document: Document, trigger: Nugget, known: Sequence[Event] = ()) -> list[Event]:
        (chances,) = self._chances(document, [trigger])
        ranked = sorted(chances, key=chances.__getitem__, reverse=True)[:TYPES_OFFERED]
        total = sum(chances.values())
        return [Event(code, trigger, confidence=round(chances[code] / total, 4)) for code in ranked]

    def rate(self, document: Document, events: Sequence[Event]) -> tuple[Event, ...]:
        chances = self._chances(document, [event.trigger for event in events]) if events else []
        return tuple(
            rated_alone(event, row.get(event.type)) for event, row in zip(events, chances, strict=True)
        )

    def _chances(self, document: Document, triggers: Sequence[Nugget]) -> list[dict[str, float]]:
        for trigger in triggers:
            check_trigger(document, trigger)
        types = tag(self.network, self.reader.sentences(document)).types.clip(min=1e-9)
        return [
            dict(zip(self.reader.event_types, types[list(t)].mean(0).tolist(), strict=True)) for t in triggers
        ]


@explaining_full_gpu()
def load(
    folder: Path, card: Card, threads: int | None, device: str | None, precision: Precision | None
) -> Detector:
    if precision not in (None, "float32"):
        raise InputError("the detector runs only in float32")
    place = choose_device(device, threads)
    parser.relations()  # a missing parser is named now, not at the first document
    settings, decoding = msgspec.convert(card.settings, Settings), msgspec.convert(card.decoding, Decoding)
    reader = Reader(Vocabulary.load(folder), decoding.relations, card.schema)
    network = Network(settings, reader)
    network.load_state_dict(files.read_tensors(folder / WEIGHTS))
    return Detector(card, reader, network.to(place), decoding.threshold)
