"""What networks give back. docs/bring-a-network.md describes the rest of the interface."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from torch import Tensor

MASKED = -1e4
"""The logit of an illegal move. Minus infinity would make 0 * log(0) undefined."""


class Output(NamedTuple):
    """What a network of your own gives for (rounds, matches, features)."""

    policy: "Tensor"
    """Logits of my move: (rounds, matches, moves)."""
    value: "Tensor"
    """The reward a round to come: (rounds, matches)."""
    forecast: "Tensor | None" = None
    """Logits of the opponent's move: (rounds, matches, moves)."""


class Distributions(NamedTuple):
    """What the loss is made from. Mixes are (move, round, match)."""

    log_mix: "Tensor"
    log_forecast: "Tensor | None"
    log_prior: "Tensor | None"
    """The equilibrium mix, for a network that starts from it."""
    value: "Tensor"
    """The discounted reward to come, times one less the discount."""
