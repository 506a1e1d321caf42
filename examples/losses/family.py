"""An extra head that names the opponent's family. Train it with: throwdown train examples/losses/family.yaml"""

import torch
from torch import nn

from throwdown.training.networks import Output


class FamilyGuesser(nn.Module):
    """A GRU with a head for up to `families` families."""

    def __init__(self, features, moves, width=64, families=32):
        super().__init__()
        self.gru, self.family = nn.GRU(features, width), nn.Linear(width, families)
        self.policy, self.value, self.forecast = nn.Linear(width, moves), nn.Linear(width, 1), nn.Linear(width, moves)

    def initial_state(self, matches):
        return torch.zeros(matches, self.gru.hidden_size)

    def forward(self, features, state):
        hidden, state = self.gru(features, state[None])
        extras = {"family": self.family(hidden)}
        return Output(self.policy(hidden), self.value(hidden)[..., 0], self.forecast(hidden), extras), state[0]


def name_the_family(batch, output, terms, weight=0.1):
    logits = output.extras["family"][..., : len(batch.family_names)]
    return terms | {"family": weight * nn.functional.cross_entropy(logits.flatten(0, 1), batch.families.flatten())}
