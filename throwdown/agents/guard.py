"""The loss guard: risk only what has been won, and a fixed allowance.

After Ganzfried and Sandholm, "Safe Opponent Exploitation" (2015). docs/guard.md proves the bound.
"""

from typing import Annotated

from throwdown.agents.stakes import Stakes
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Record
from throwdown.game.referee import MatchState
from throwdown.predictors.symbols import progress

OPENING_SHARE = 0.7
"""How much of the allowance is there from the start. The rest comes as the match goes on."""
LARGEST_BET = 0.3
"""The share of the purse that one round may risk. Betting it all would leave nothing to recover with."""


class Purse(Record):
    won: float
    """The sum of the mixed strategy's expected gain against each move that came."""
    pending: Annotated[Doubles, 5]
    """That gain for this round, by the opponent's move."""
    prospects: Annotated[Doubles, 5, 5]
    """The lead plus the value of the rest of the match, after each pair of moves."""


@kernel
def guard(purse: Purse, max_loss: float, stakes: Stakes, match: MatchState, mix: Doubles) -> None:
    """Blend `mix` toward the equilibrium just enough that its worst case is affordable. Call it once a round."""
    if match.played > 0:
        _book_last_round(purse, stakes, match)
    allowance = max_loss * (OPENING_SHARE + (1 - OPENING_SHARE) * progress(match))
    affordable = LARGEST_BET * max(0.0, purse.won + allowance)
    worst_loss = 0.0
    for theirs in range(len(mix)):
        worst_loss = max(worst_loss, -_gain_against(stakes, mix, theirs))
    if worst_loss > affordable:
        boldness = affordable / worst_loss
        for move in range(len(mix)):
            mix[move] = boldness * mix[move] + (1 - boldness) * stakes.safe_mix[move]
    for theirs in range(len(mix)):
        purse.pending[theirs] = _gain_against(stakes, mix, theirs)
        for mine in range(len(mix)):
            purse.prospects[mine, theirs] = _prospect(stakes, match) + stakes.gain[mine, theirs]


@kernel
def _book_last_round(purse: Purse, stakes: Stakes, match: MatchState) -> None:
    purse.won += purse.pending[match.their_last]
    if match.moves > 3:
        # The grid's error: this round's own value, less what was interpolated for it a round ago.
        purse.won += _prospect(stakes, match) - purse.prospects[match.my_last, match.their_last]


@kernel
def _prospect(stakes: Stakes, match: MatchState) -> float:
    return match.my_score - match.their_score + stakes.stage.value


@kernel
def _gain_against(stakes: Stakes, mix: Doubles, theirs: int) -> float:
    gain = 0.0
    for mine in range(len(mix)):
        gain += mix[mine] * stakes.gain[mine, theirs]
    return gain
