"""Masking, guarding and drawing from a mixed strategy that was worked out in Python."""

import math
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from throwdown.agents.guard.budget import RiskBudget, guard, repair
from throwdown.agents.guard.stage_game import StageGame, fill_stage_game
from throwdown.agents.mixes import make_legal_mix, normalise
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Longs, Record
from throwdown.engine.chance import weighted
from throwdown.game.referee import MAX_MOVES, MatchState
from throwdown.game.rules import Rules
from throwdown.search.equilibrium import solve
from throwdown.search.stage import ValueGrid
from throwdown.support.errors import InputError

DEFAULT_MAX_LOSS = 10.0
FIRST_ROW = np.zeros(1, np.int64)


def require_max_loss(max_loss: float | None) -> None:
    if max_loss is not None and not 0 <= max_loss < math.inf:
        raise InputError(f"max_loss must be 0 or more, or off, not {max_loss}")


def grids_of(rules: Rules) -> Any:
    """Dynamite's values, in an array of one, which is quicker to pass than a lone record."""
    grid: Any = solve(rules)
    return grid.base


class StrategyState(Record):
    guarded: bool
    max_loss: float
    mix: Annotated[Doubles, MAX_MOVES]
    forecast: Annotated[Doubles, MAX_MOVES]
    budget: RiskBudget
    stage_game: StageGame


class Strategy:
    """One seat's play in each of an array of matches, which someone else keeps up to date."""

    def __init__(self, rules: Rules, max_loss: float | None, states: Any) -> None:
        """`max_loss` is the guard's bound, or None for no guard."""
        require_max_loss(max_loss)
        self._states, self._grids, self._moves = states, grids_of(rules), rules.game.size
        self._memories: Any = np.zeros(len(states), StrategyState.dtype)
        self._memories["guarded"], self._memories["max_loss"] = max_loss is not None, max_loss or 0

    @property
    def mixes(self) -> Doubles:
        """What each match's latest move was drawn from."""
        return self._memories["mix"][:, : self._moves]

    @property
    def forecasts(self) -> Doubles:
        """What the opponent was expected to throw then."""
        return self._memories["forecast"][:, : self._moves]

    def choose(self, rows: Longs, policy: ArrayLike, forecast: ArrayLike = math.nan, logits: bool = False) -> Longs:
        """A move in each of these matches, from weights or logits. Call it once a round.

        Without a forecast, the opponent is expected to play the equilibrium.
        """
        self.mixes[rows], self.forecasts[rows] = policy, forecast
        moves = np.empty_like(rows)
        _choose(self._grids, self._memories, self._states, rows, logits, moves)
        return moves


def draw_moves(states: Any, rows: Longs, weights: Doubles) -> Longs:
    """A move in each of these matches, from its own generator, with no guard."""
    moves = np.empty_like(rows)
    _draw(states, rows, weights, moves)
    return moves


@kernel
def _draw(states: list[MatchState], rows: Longs, weights: Doubles, moves: Longs) -> None:
    for place, row in enumerate(rows):
        moves[place] = weighted(states[row], weights[place])


@kernel
def _choose(
    grids: list[ValueGrid],
    memories: list[StrategyState],
    states: list[MatchState],
    rows: Longs,
    logits: bool,
    moves: Longs,
) -> None:
    for place, row in enumerate(rows):
        memory, match = memories[row], states[row]
        mix, forecast = memory.mix[: match.moves], memory.forecast[: match.their_moves]
        make_legal_mix(mix, logits, match)
        normalise(forecast, logits)
        fill_stage_game(grids[0], match, memory.stage_game)
        repair(mix, memory.stage_game.safe_mix[:])
        repair(forecast, memory.stage_game.their_safe_mix[:])
        if match.played == 0:
            memory.budget.won = 0
        if memory.guarded:
            guard(memory.budget, memory.max_loss, memory.stage_game, match, mix)
        moves[place] = weighted(match, mix)
