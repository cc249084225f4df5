"""The edge-enhanced graph convolution: equations 2 to 4 and 7."""

import torch
from torch import Tensor, nn

from extraction.gcn.settings import Settings

NO_EDGE, SELF, TWO_HOPS, THREE_HOPS, OTHER_RELATION, FIRST_RELATION = range(6)


def edge_labels(heads: Tensor, relations: Tensor, mask: Tensor, distances: bool) -> Tensor:
    """[sentences, n, n] from [sentences, n]. A dependency labels its edge in both directions."""
    own = torch.eye(heads.shape[1], dtype=torch.bool, device=heads.device)
    labels = torch.zeros(*heads.shape, heads.shape[1], dtype=torch.long, device=heads.device)
    labels.scatter_(2, heads[..., None], (relations * mask)[..., None])
    labels = torch.maximum(labels, labels.mT).masked_fill_(own & mask[:, None], SELF)
    if distances:
        reached = adjacent = (labels != NO_EDGE).float()
        for label in (TWO_HOPS, THREE_HOPS):
            reached = reached @ adjacent
            labels.masked_fill_((reached > 0) & (labels == NO_EDGE), label)
    return labels


class EdgeUpdate(nn.Module):
    """W_E of equation 4 and W_A of equation 7. They start by leaving every edge about as it is."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.widths = [settings.edge, settings.node, settings.node]
        self.mix = nn.Parameter(torch.eye(sum(self.widths), settings.edge))
        self.weigh = (
            nn.Parameter(torch.full((2 * settings.node,), 1 / settings.node)) if settings.attention else None
        )


class Graph(nn.Module):
    def __init__(self, settings: Settings, relations: int) -> None:
        super().__init__()
        self.edges = nn.Embedding(FIRST_RELATION + relations, settings.edge, padding_idx=NO_EDGE)
        self.nodes = nn.ModuleList(
            nn.Linear(settings.node, settings.node, False) for _ in range(settings.layers)
        )
        # No layer reads the edges that the last one would leave.
        self.updates = nn.ModuleList(EdgeUpdate(settings) for _ in range(settings.layers - 1))
        # The sums are not normalised, so at first a word counts for more than all its neighbours.
        with torch.no_grad():
            self.edges.weight.mul_(0.05)[SELF] += 1
            self.edges.weight[OTHER_RELATION:] += 0.1
            for layer in self.modules():
                if isinstance(layer, nn.Linear):
                    nn.init.eye_(layer.weight)

    def forward(self, states: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
        """[sentences, n, node], as `literal` gives it, without ever holding the [n, n, edge] tensor.

        Equations 2 and 3 read only the mean of an edge's channels, which is its product with one vector.
        That vector is carried back through each W_E, whose three parts then give a number for each
        label, each head and each tail.
        """
        history: list[Tensor] = []
        for depth, layer in enumerate(self.nodes):
            width = self.edges.embedding_dim
            mean = self._edges_times(states.new_full((width,), 1 / width), labels, mask, history[:depth])
            states = torch.relu(mean @ layer(states * mask[..., None]))
            history.append(states)
        return states * mask[..., None]

    def _edges_times(self, vector: Tensor, labels: Tensor, mask: Tensor, history: list[Tensor]) -> Tensor:
        """[sentences, n, n]: each edge times `vector`, after the layers whose states are `history`."""
        if not history:
            table = self.edges(torch.arange(self.edges.num_embeddings, device=labels.device)) @ vector
            return table.gather(0, labels.flatten()).view_as(labels)
        *earlier, states = history
        update = self.updates[len(earlier)]
        assert isinstance(update, EdgeUpdate)
        old, head, tail = (update.mix @ vector).split(update.widths)
        edges = self._edges_times(old, labels, mask, earlier) + _pairs(states, head, tail) * _damping(mask)
        return edges if update.weigh is None else edges * _pairs(states, *update.weigh.chunk(2))

    def literal(self, states: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
        """The equations as they are printed, against which `forward` is tested and timed."""
        edges, n = self.edges(labels), labels.shape[1]
        for layer, update in zip(self.nodes, [*self.updates, None], strict=True):
            states = states * mask[..., None]
            channels = layer(edges.permute(0, 3, 1, 2) @ states[:, None])
            states = torch.relu(channels.mean(1))
            if isinstance(update, EdgeUpdate):
                heads, tails = states[:, :, None].expand(-1, -1, n, -1), states[:, None].expand(-1, n, -1, -1)
                ends = torch.cat([heads, tails], -1)
                edges = torch.cat([edges, ends * _damping(mask)[..., None]], -1) @ update.mix
                if update.weigh is not None:
                    edges = edges * (ends @ update.weigh)[..., None]
        return states * mask[..., None]


def _pairs(states: Tensor, head: Tensor, tail: Tensor) -> Tensor:
    return (states @ head)[:, :, None] + (states @ tail)[:, None]


def _damping(mask: Tensor) -> Tensor:
    """Equation 4 joins every word to every other. Undivided, that sum would grow with the sentence."""
    return 1 / mask.sum(1)[:, None, None]
