"""What the training loop asks of a kind of model."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from random import Random

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from extraction.events import Document
from extraction.learning.settings import CommonSettings


class Learner[Example, Found](ABC):
    """A network with its optimisers."""

    metrics: tuple[str, ...]
    """The scores on dev by which its best weights are chosen."""
    settings: CommonSettings
    identity: object
    """What its outputs stand for. Only a checkpoint with the same, and the same settings, is resumed."""
    parameters: dict[str, nn.Parameter]
    """All that training changes."""
    optimizers: Sequence[Optimizer]

    @abstractmethod
    def batches(self, documents: Iterable[Document], random: Random) -> list[list[Example]]:
        """One epoch."""

    @abstractmethod
    def step(self, examples: Sequence[Example], fraction: float) -> float:
        """Learn from one batch, `fraction` of the way through the run. Gives the loss a token."""

    @abstractmethod
    def find(self, document: Document) -> Found:
        """What `judge` needs of one dev document."""

    @abstractmethod
    def judge(self, dev: Sequence[Document], found: Sequence[Found]) -> dict[str, float]:
        """F1 by metric."""

    def weights(self) -> dict[str, Tensor]:
        """A copy."""
        return {name: parameter.detach().to("cpu", copy=True) for name, parameter in self.parameters.items()}

    def state(self) -> dict[str, Tensor]:
        """The weights and the optimisers' moments, by "part/name"."""
        return {f"weights/{name}": parameter.detach() for name, parameter in self.parameters.items()} | {
            f"{part}/{name}": torch.as_tensor(value)
            for optimizer in self.optimizers
            for name, parameter in self.parameters.items()
            for part, value in optimizer.state.get(parameter, {}).items()
        }

    @torch.no_grad()
    def restore(self, tensors: dict[str, Tensor]) -> None:
        owners = {p: each for each in self.optimizers for group in each.param_groups for p in group["params"]}
        for key, tensor in tensors.items():
            part, _, name = key.partition("/")
            parameter = self.parameters[name]
            if part == "weights":
                parameter.copy_(tensor)
            else:
                # SparseAdam counts its steps in a plain integer.
                value = (
                    tensor.to(parameter.device, copy=True) if tensor.is_floating_point() else tensor.item()
                )
                owners[parameter].state[parameter][part] = value
