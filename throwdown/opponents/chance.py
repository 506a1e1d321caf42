"""Random choices for kernels. Each seat has its own generator, so threads and workers change nothing."""

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Floats
from throwdown.game.referee import MatchState


@kernel
def uniform(match: MatchState) -> float:
    """A number in [0, 1), by SplitMix64 (Steele, Lea and Flood, 2014)."""
    # The ufuncs wrap round without a warning when this runs uncompiled.
    match.random_state = np.add(match.random_state, np.uint64(0x9E3779B97F4A7C15))
    bits = match.random_state
    bits = np.multiply(bits ^ (bits >> np.uint64(30)), np.uint64(0xBF58476D1CE4E5B9))
    bits = np.multiply(bits ^ (bits >> np.uint64(27)), np.uint64(0x94D049BB133111EB))
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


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
