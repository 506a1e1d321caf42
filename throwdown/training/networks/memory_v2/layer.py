"""What the memory network's layers share."""

import math
from typing import Any

import torch
from torch import Tensor, nn

TINY = 1e-12
"""Keeps a fading sum from becoming subnormal, which is slow."""


class StatefulLayer(nn.Module):
    """A layer with a state, which its `forward` takes last and gives back last, a round later."""

    blank: list[Tensor]
    """Its state at the start of one match."""


def constant(values: Any) -> Any:
    """A tensor that follows its module to a device, and is no weight."""
    return nn.Buffer(torch.as_tensor(values, dtype=torch.float32).contiguous(), persistent=False)


def turns_of(payoffs: Tensor) -> Tensor:
    """(turn, move, move): maps of a guess. The first centres it, and the next gives each move's lead against it.

    In rock-paper-scissors, those two span every rotation. Larger games also get the lead against that lead.
    """
    moves = len(payoffs)
    centre = torch.eye(moves) - 1 / moves
    lead = centre @ (payoffs - payoffs.T) @ centre
    twice = lead @ lead
    turns = torch.stack([centre, lead, twice - centre * twice.trace() / (moves - 1)][: 2 if moves <= 3 else 3])
    return turns * math.sqrt(moves - 1) / turns.norm(dim=(1, 2), keepdim=True).clamp(min=1e-3)
