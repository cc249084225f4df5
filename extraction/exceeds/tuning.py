"""All that is measured or chosen on dev: scores, confidences, thresholds and the precision."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace
from torch import Tensor

from extraction.events import Document, Event, score
from extraction.events.scores import f1_by_metric
from extraction.exceeds.calibration import Decoding, calibrate, tune_thresholds
from extraction.exceeds.decoding import Candidate
from extraction.exceeds.extractor import Extractor
from extraction.exceeds.precision import recording_peaks, trying
from extraction.learning.dev import first_tokens, within
from extraction.learning.hardware import quick_precisions

MIN_AGREEMENT = 96.0
MAX_AC_LOSS = 0.4
"""A lower precision must pass both on dev. They leave a margin to the promised 95% and 0.5 points."""


class Tuned(NamedTuple):
    decoding: Decoding
    scores: dict[str, float]
    peaks: dict[str, Tensor]
    record: dict[str, Any]


def check(
    extractor: Extractor, dev: Sequence[Document], found: Sequence[list[Candidate]]
) -> dict[str, float]:
    """F1 by metric, with the default thresholds."""
    gold = [document.events for document in dev]
    return f1_by_metric(gold, _annotations(extractor, calibrate(gold, found), found))


def tune(extractor: Extractor, dev: Sequence[Document], seconds: float) -> Tuned:
    """`seconds` bounds the pass over dev; the passes at lower precisions are quicker."""
    found = [extractor.candidates(document)[0] for document in within(dev, seconds)]
    dev = dev[: len(found)]
    gold = [document.events for document in dev]
    decoding = tune_thresholds(calibrate(gold, found), gold, found, extractor.schema)
    exact = _annotations(extractor, decoding, found)
    scores = f1_by_metric(gold, exact)
    encoder = extractor.network.encoder
    with recording_peaks(encoder) as peaks:
        for text, windows in map(extractor.windows, first_tokens(dev, 1000)):
            next(extractor.read(text, windows[:1]))
    trials = {}
    for precision in quick_precisions(extractor.device):
        with trying(encoder, precision, peaks):
            rough = _annotations(extractor, decoding, [extractor.candidates(d)[0] for d in dev])
        shared = score(exact, rough)
        agreement, lost = (shared["TC"] + shared["AC"]).f1, scores["AC"] - f1_by_metric(gold, rough)["AC"]
        trials[precision] = {"agreement": round(agreement, 2), "ac_lost": round(lost, 2)}
        if agreement >= MIN_AGREEMENT and lost <= MAX_AC_LOSS:
            decoding = replace(decoding, precision=precision)
            break
    return Tuned(decoding, scores, peaks, {"dev_documents": len(dev), "precisions": trials})


def _annotations(
    extractor: Extractor, decoding: Decoding, found: Sequence[list[Candidate]]
) -> list[tuple[Event, ...]]:
    return [decoding.select(decoding.events(candidates), extractor.schema) for candidates in found]
