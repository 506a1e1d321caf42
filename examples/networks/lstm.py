"""A small LSTM. Train it with: throwdown train examples/networks/lstm.yaml"""

import torch
from torch import nn

from throwdown.training.networks import Output


class Lstm(nn.Module):
    def __init__(self, features, moves, width=64):
        super().__init__()
        self.lstm = nn.LSTM(features, width)
        self.policy, self.value, self.forecast = nn.Linear(width, moves), nn.Linear(width, 1), nn.Linear(width, moves)

    def initial_state(self, matches):
        """The hidden state and the cell, in one tensor."""
        return torch.zeros(matches, 2, self.lstm.hidden_size)

    def forward(self, features, state):
        hidden, cell = state.transpose(0, 1).contiguous().split(1)
        outputs, (hidden, cell) = self.lstm(features, (hidden, cell))
        output = Output(self.policy(outputs), self.value(outputs)[..., 0], self.forecast(outputs))
        return output, torch.stack([hidden[0], cell[0]], 1)
