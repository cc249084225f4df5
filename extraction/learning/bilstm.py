import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Blind to padding without packed sequences, which leave the CPU's fused kernel."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, outputs // 2, batch_first=True)
        self.backward = nn.LSTM(inputs, outputs // 2, batch_first=True)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        """[texts, tokens, inputs] to [texts, tokens, outputs]."""
        count, length = mask.shape
        mirror = (mask.sum(1, keepdim=True) - 1 - torch.arange(length, device=mask.device)) % length
        mirror = (mirror + length * torch.arange(count, device=mask.device)[:, None]).flatten()

        def reverse(tensor: Tensor) -> Tensor:
            return tensor.flatten(0, 1).index_select(0, mirror).view(count, length, -1)

        return torch.cat([self.onward(words)[0], reverse(self.backward(reverse(words))[0])], dim=-1)
