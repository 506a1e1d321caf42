"""From a network's outputs to a legal mixed strategy."""

import math

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles
from throwdown.game.referee import DYNAMITE, MatchState


@kernel
def normalise(values: Doubles, logits: bool) -> None:
    """Turn logits or weights into chances, or into NaN if there are none to be had."""
    highest, total = -math.inf, 0.0
    for value in values:
        highest = max(highest, value)
    for move in range(len(values)):
        if logits:
            values[move] = math.exp(values[move] - highest)
        total += values[move]
    for move in range(len(values)):
        values[move] = values[move] / total if total > 0 else math.nan


@kernel
def make_legal_mix(values: Doubles, logits: bool, match: MatchState) -> None:
    """`normalise`, with no chance of dynamite once the sticks are gone."""
    if match.has_dynamite and match.my_sticks == 0:
        values[DYNAMITE] = -math.inf if logits else 0.0
    normalise(values, logits)
