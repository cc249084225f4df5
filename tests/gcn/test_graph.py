import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy.sparse.csgraph import shortest_path

from extraction.gcn.graph import FIRST_RELATION, NO_EDGE, SELF, THREE_HOPS, TWO_HOPS, Graph, edge_labels
from extraction.gcn.predictor import Tags
from extraction.gcn.sentences import bio
from extraction.gcn.settings import PRESETS


@pytest.mark.parametrize("layers", [1, 2, 4])
@pytest.mark.parametrize("variant", PRESETS)
def test_the_fast_form_gives_the_output_and_the_gradients_of_the_literal_one(variant, layers):
    torch.manual_seed(layers)
    chosen = replace(PRESETS[variant], layers=layers, node=12, edge=5)
    graph = Graph(chosen, 4).double()
    for parameter in graph.parameters():
        parameter.data += 0.2 * torch.randn_like(parameter)
    graph.edges.weight.data[NO_EDGE] = 0
    mask = torch.arange(9) < torch.tensor([[9], [4], [1]])
    heads, relations = (torch.rand(3, 9) * torch.arange(9)).long(), FIRST_RELATION + torch.randint(4, (3, 9))
    labels = edge_labels(heads, relations, mask, chosen.distances)
    states = torch.randn(3, 9, 12, dtype=torch.float64)

    fast, literal = graph(states, labels, mask), graph.literal(states, labels, mask)
    assert literal.count_nonzero() > 20
    torch.testing.assert_close(fast, literal)
    torch.testing.assert_close(
        *(torch.autograd.grad(out.sum(), list(graph.parameters())) for out in (fast, literal))
    )
    torch.testing.assert_close(graph(states[1:2, :4], labels[1:2, :4, :4], mask[1:2, :4])[0], fast[1, :4])


@settings(max_examples=40)
@given(st.lists(st.integers(0, 99), min_size=1, max_size=10))
def test_pairs_are_labelled_by_their_relation_or_their_distance_in_the_tree(draws):
    n = len(draws)
    heads = [draw % max(word, 1) for word, draw in enumerate(draws)]
    adjacent = np.zeros((n, n))
    adjacent[range(n), heads] = 1
    hops = shortest_path(adjacent, directed=False)
    relation = FIRST_RELATION + np.maximum.outer(range(n), range(n))
    inputs = (
        torch.tensor([[*heads, 0]]),
        FIRST_RELATION + torch.arange(n + 1)[None],
        (torch.arange(n + 1) < n)[None],
    )
    for distances, far in ((True, [TWO_HOPS, THREE_HOPS]), (False, [NO_EDGE, NO_EDGE])):
        wanted = np.select([hops == count for count in range(4)], [SELF, relation, *far], NO_EDGE)
        assert edge_labels(*inputs, distances)[0].tolist() == np.pad(wanted, (0, 1)).tolist()


def test_bio_tags_give_their_triggers_back_and_the_shorter_of_two_wins():
    tags = bio([((0, 1), 1), ((2,), 1), ((4, 5), 0), ((5,), 1), ((3,), None)], 6)
    assert tags.tolist() == [3, 4, 3, 0, 0, 3]
    certain = np.eye(5)[tags][:, 1:].reshape(6, 2, 2)
    events = Tags(certain.sum(2), certain[..., 1] > 0, []).events(["A", "B"], 0.5)
    assert [(event.type, event.trigger) for event in events] == [("B", (0, 1)), ("B", (2,)), ("B", (5,))]
