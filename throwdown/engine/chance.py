"""Random choices for kernels. Each seat has its own generator, so threads and workers change nothing."""

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Floats
from throwdown.game.referee import MatchState
from throwdown.game.splitmix import INCREMENT, unit_interval


@kernel
def uniform(match: MatchState) -> float:
    """A number in [0, 1)."""
    match.random_state = np.add(match.random_state, INCREMENT)
    return unit_interval(match.random_state)


@kernel
def below(match: MatchState, limit: int) -> int:
    return int(uniform(match) * limit)


@kernel
def random_classic(match: MatchState) -> int:
    return int(uniform(match) * 3)


@kernel
def weighted(match: MatchState, weights: Floats | Doubles) -> int:
    """An index, in proportion to its weight; never one of weight zero, unless all are."""
    total = 0.0
    for weight in weights:
        total += weight
    remaining, chosen = uniform(match) * total, 0
    for index in range(len(weights)):
        if weights[index] > 0:
            chosen = index
            remaining -= weights[index]
            if remaining < 0:
                break
    return chosen
