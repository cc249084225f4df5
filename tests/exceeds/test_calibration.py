import numpy as np
import pytest

from extraction.events import Event, Schema
from extraction.exceeds.calibration import Decoding, calibrate, tune_thresholds
from extraction.exceeds.decoding import Candidate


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
