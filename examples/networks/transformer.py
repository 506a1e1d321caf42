"""A small transformer over a window of rounds. Train it with: throwdown train examples/networks/transformer.yaml"""

import torch
from torch import nn

from throwdown.training.networks import Output


class Transformer(nn.Module):
    """One attention layer. Its state is the features of the rounds that are still in the window."""

    def __init__(self, features, moves, width=32, heads=4, window=32):
        super().__init__()
        self.features, self.heads, self.window = features, heads, window
        self.embed = nn.Linear(features, width)
        self.query, self.key_and_value = nn.Linear(width, width), nn.Linear(features, 2 * width)
        self.bias_by_age = nn.Parameter(torch.zeros(heads, window + 1))
        self.mlp = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.policy, self.value, self.forecast = nn.Linear(width, moves), nn.Linear(width, 1), nn.Linear(width, moves)

    def initial_state(self, matches):
        return torch.zeros(matches, self.window, self.features)

    def forward(self, features, state):
        present = features.transpose(0, 1)
        seen = torch.cat([state, present], 1)
        tokens = self.embed(present)
        query, key, value = (
            each.unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for each in (self.query(tokens), *self.key_and_value(seen).chunk(2, -1))
        )
        places = torch.arange(seen.shape[1], device=seen.device)
        ages = places[self.window :, None] - places
        bias = self.bias_by_age[:, ages.clamp(0, self.window)].masked_fill((ages < 0) | (ages > self.window), -1e4)
        attention = (query @ key.mT / key.shape[-1] ** 0.5 + bias).softmax(-1)
        tokens = tokens + (attention @ value).transpose(1, 2).flatten(2)
        tokens = (tokens + self.mlp(tokens)).transpose(0, 1)
        output = Output(self.policy(tokens), self.value(tokens)[..., 0], self.forecast(tokens))
        return output, seen[:, -self.window :]
