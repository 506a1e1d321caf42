"""How a bot spreads its dynamite over a match, by rule of thumb."""

from throwdown.compiled.jit import kernel
from throwdown.game.referee import MatchState


@kernel
def rounds_left(match: MatchState) -> float:
    """An estimate of the rounds left: each side scores about a point every other round."""
    left = float(match.rounds - match.played)
    if match.target > 0:
        left = min(left, 2 * (match.target - max(match.my_score, match.their_score)))
    return max(left, 1.0)


@kernel
def affordable_share(match: MatchState, appetite: float) -> float:
    """The share of pots like this one that the sticks will stretch to, once all larger pots are served.

    `appetite` is the chance of throwing a stick at a pot that is served. A third of all rounds are drawn.
    """
    this_or_larger = rounds_left(match) / 3.0 ** min(match.pot - 1, 30)
    larger = this_or_larger / 3 if match.pot_grows else 0.0
    return min(max((match.my_sticks / appetite - larger) / (this_or_larger - larger), 0.0), 1.0)
