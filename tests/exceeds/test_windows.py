from random import Random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from extraction.events import Argument, Document, Event
from extraction.exceeds.windows import needed_window, overlapping, partition

TOKENS = st.lists(st.tuples(st.integers(1, 12), st.booleans()), max_size=150)


def arrays(tokens):
    return np.cumsum([0, *(pieces for pieces, _ in tokens)]), np.array([end for _, end in tokens], dtype=bool)


@given(TOKENS, st.integers(30, 200))
def test_windows_fit_and_every_token_is_in_one_core(tokens, size):
    edges, ends = arrays(tokens)
    for windows in (overlapping(edges, ends, size), partition(edges, ends, size, Random(0))):
        assert [token for window in windows for token in window.core] == list(range(len(tokens)))
        assert all(start <= core.start and core.stop <= stop for start, stop, core in windows)
        assert all(edges[stop] - edges[start] <= size for start, stop, _ in windows)


def test_windows_overlap_by_whole_sentences():
    edges, ends = arrays([(1, index % 10 == 9) for index in range(100)])
    assert [window[:2] for window in overlapping(edges, ends, 45)] == [(0, 40), (30, 70), (60, 100)]


def test_the_window_is_as_wide_as_the_events_need():
    def with_reach(reach):
        return [Document("", "", (), (), (Event("A", (0,), (Argument("B", (reach,)),)),))]

    assert [needed_window(with_reach(reach)) for reach in (3, 100, 4000)] == [96, 250, 512]
