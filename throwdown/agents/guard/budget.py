"""The guard: let the opponent gain no more than it has fallen short by so far, and a fixed allowance.

After Ganzfried and Sandholm, "Safe Opponent Exploitation" (2015). docs/guard.md proves the bound.
"""

from typing import Annotated

from throwdown.agents.guard.stage_game import StageGame
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Record
from throwdown.game.referee import MAX_MOVES, MatchState
from throwdown.predictors.symbols import progress

OPENING_SHARE = 0.7
"""How much of the allowance is there from the start. The rest comes as the match goes on."""
LARGEST_BET = 0.3
"""The share of the budget that one round may risk. Betting it all would leave nothing to recover with."""

SLIP = 0.05
"""Where both can gain, this share of the likeliest move's chance is taken off every move's."""


class RiskBudget(Record):
    won: float
    """The sum of what the mixed strategy was expected to withhold from each move that came."""
    pending: Annotated[Doubles, MAX_MOVES]
    """That figure for this round, by the opponent's move."""
    prospects: Annotated[Doubles, 5, 5]
    """The lead plus the value of the rest of the match, after each pair of Dynamite's moves."""


@kernel
def guard(budget: RiskBudget, max_loss: float, stage_game: StageGame, match: MatchState, mix: Doubles) -> None:
    """Blend `mix` toward the safe one just enough that its worst case is affordable. Call it once a round.

    `max_loss` is in the table's scale. It is idle where both can gain and the seats differ: no share is fair there.
    """
    if not (match.is_zero_sum or match.is_symmetric):
        return
    if match.played > 0:
        _book_last_round(budget, stage_game, match)
    if match.is_zero_sum:
        allowance = max_loss * match.scale * (OPENING_SHARE + (1 - OPENING_SHARE) * progress(match))
        affordable = LARGEST_BET * max(0.0, budget.won + allowance)
    else:
        _drop_slips(mix)
        # Here the safe mix wins the budget back, and holding any in reserve would only sour a partner.
        affordable = max(0.0, budget.won + max_loss * match.scale)
    boldness = 1.0
    for theirs in range(match.their_moves):
        worst_loss = -_withheld(stage_game, mix, theirs)
        if worst_loss > affordable:
            margin = 0.0 if match.is_zero_sum else _withheld(stage_game, stage_game.safe_mix[: len(mix)], theirs)
            boldness = min(boldness, max(0.0, (affordable + margin) / (worst_loss + margin)))
    if boldness < 1:
        for move in range(len(mix)):
            mix[move] = boldness * mix[move] + (1 - boldness) * stage_game.safe_mix[move]
    for theirs in range(match.their_moves):
        budget.pending[theirs] = _withheld(stage_game, mix, theirs)
        for mine in range(len(mix) if match.has_dynamite else 0):
            budget.prospects[mine, theirs] = _prospect(stage_game, match) + stage_game.gain[mine, theirs]


@kernel
def _drop_slips(mix: Doubles) -> None:
    """A network leaves every move some chance, and one defection in a thousand rounds can sour a match."""
    likeliest, total = 0.0, 0.0
    for chance in mix:
        likeliest = max(likeliest, chance)
    for move in range(len(mix)):
        mix[move] = max(0.0, mix[move] - SLIP * likeliest)
        total += mix[move]
    for move in range(len(mix)):
        mix[move] /= total


@kernel
def repair(mix: Doubles, safe_mix: Doubles) -> None:
    """Fall back on the equilibrium where a network has overflowed. NaN would pass every test in `guard`."""
    total = 0.0
    for chance in mix:
        total += chance
    if not abs(total - 1) < 1e-3:
        for move in range(len(mix)):
            mix[move] = safe_mix[move]


@kernel
def _book_last_round(budget: RiskBudget, stage_game: StageGame, match: MatchState) -> None:
    budget.won += budget.pending[match.their_last]
    if match.has_dynamite:
        # The grid's error: this round's own value, less what was interpolated for it a round ago.
        budget.won += _prospect(stage_game, match) - budget.prospects[match.my_last, match.their_last]


@kernel
def _prospect(stage_game: StageGame, match: MatchState) -> float:
    return match.my_score - match.their_score + stage_game.dynamite.value


@kernel
def _withheld(stage_game: StageGame, mix: Doubles, theirs: int) -> float:
    gain = 0.0
    for mine in range(len(mix)):
        gain += mix[mine] * stage_game.withheld[mine, theirs]
    return gain
