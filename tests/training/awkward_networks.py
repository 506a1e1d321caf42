"""Networks as researchers write them, each with habits that the examples lack."""

import torch
from torch import nn

from throwdown.training.networks import Output


class Stateless(nn.Module):
    """It gives back the very state that it was given, which is empty."""

    def __init__(self, features, moves):
        super().__init__()
        self.embed, self.head = nn.Linear(features, 8), nn.Linear(8, moves + 1)

    def initial_state(self, matches):
        return torch.zeros(matches, 0)

    def forward(self, features, state):
        return self.output(self.embed(features)), state

    def output(self, hidden):
        outputs = self.head(hidden)
        return Output(outputs[..., 1:], outputs[..., 0])


class Counter(Stateless):
    """Its state is a whole number, and it changes both of its inputs in place."""

    def initial_state(self, matches):
        return torch.zeros(matches, dtype=torch.long)

    def forward(self, features, state):
        features -= 0.5
        rounds = state + torch.arange(len(features))[:, None]
        state += len(features)
        return self.output(self.embed(features) + rounds[..., None].float().sin()), state


class Encoder(Stateless):
    """Torch's own attention layer with a mask of biases, a learned first state, and a scalar parameter."""

    def __init__(self, features, moves):
        super().__init__(features, moves)
        self.layer = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)
        self.opening, self.sharpness = nn.Parameter(torch.zeros(4, features)), nn.Parameter(torch.tensor(1.0))

    def initial_state(self, matches):
        return self.opening.expand(matches, -1, -1)

    def forward(self, features, state):
        seen = torch.cat([state, features.transpose(0, 1)], 1)
        ages = torch.arange(seen.shape[1])[:, None] - torch.arange(seen.shape[1])
        biases = (-0.5 * ages).masked_fill((ages < 0) | (ages > 4), -torch.inf)
        hidden = self.layer(self.embed(seen), biases)[:, 4:].transpose(0, 1)
        return self.output(self.sharpness * hidden), seen[:, -4:]


class Transposed(Stateless):
    """The gradient of one parameter, and the other parameter itself, are laid out by columns."""

    def __init__(self, features, moves):
        super().__init__(features, moves)
        self.first, self.second = nn.Parameter(torch.randn(8, 8)), nn.Parameter(torch.randn(8, 8).T)

    def output(self, hidden):
        return super().output(hidden @ (0.1 * self.first.T).contiguous() @ (0.1 * self.second))
