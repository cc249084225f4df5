import numpy as np
import pytest

from extraction.events import Argument, Event, Schema
from extraction.exceeds.calibration import Decoding, calibrate, tune_thresholds
from extraction.exceeds.decoding import Candidate, Filler


def test_an_overconfident_model_is_brought_to_its_true_rates():
    random = np.random.default_rng(0)
    said, true = (0.999, 0.5, 0.001), (0.9, 0.5, 0.1)
    candidates = [Candidate("A", (index,), probability, []) for index, probability in enumerate(said)]
    gold = [[Event("A", (i,)) for i, rate in enumerate(true) if random.random() < rate] for _ in range(1000)]
    decoding = calibrate(gold, [candidates] * 1000)
    assert [event.confidence for event in decoding.events(candidates)] == pytest.approx(true, abs=0.03)


def test_without_evidence_the_defaults_stay():
    assert calibrate([[]], [[]]) == Decoding()
    assert tune_thresholds(Decoding(), [[]], [[]], Schema({"A": {}})) == Decoding()


def test_the_threshold_moves_to_where_dev_scores_best():
    plain = Decoding(event_weights=(0, 1, 0, 0))
    found = [[Candidate("A", (0,), 0.9, []), Candidate("A", (1,), 0.44, [])]]
    tuned = tune_thresholds(plain, [[Event("A", (0,))]], found, Schema({"A": {}}))
    assert 0.44 < tuned.event_threshold <= 0.5


def test_as_many_inconsecutive_arguments_are_kept_as_dev_has():
    schema = Schema({"PRP": {"Content": ()}})
    gold = [
        [Event("PRP", (0,), (Argument("Content", (2, 4) if n < 12 else (2,), "APP"),))] for n in range(40)
    ]
    found = [
        [Candidate("PRP", (0,), 0.99, [Filler("Content", (2, 5), "APP", 0.001 * n, 0.5)])]
        for n in range(1, 41)
    ]
    decoding = tune_thresholds(Decoding(), gold, found, schema)
    kept = [decoding.select(decoding.events(candidates), schema) for candidates in found]
    assert sum(len(event.arguments) for events in kept for event in events) == 12
