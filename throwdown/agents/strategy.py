"""Masking, guarding and drawing from a mixed strategy that was worked out in Python."""

import math
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from throwdown.agents.guard import RiskBudget, guard, repair
from throwdown.agents.mixes import make_legal_mix, normalise
from throwdown.agents.solving import solution_of
from throwdown.agents.stage_game import Solution, StageGame, fill_stage_game
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Record
from throwdown.engine.chance import weighted
from throwdown.engine.program import opening_states, settle_first
from throwdown.game.referee import MAX_MOVES, MatchState
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError

DEFAULT_MAX_LOSS = 10.0


def require_max_loss(max_loss: float | None) -> None:
    if max_loss is not None and not 0 <= max_loss < math.inf:
        raise InputError(f"max_loss must be 0 or more, or off, not {max_loss}")


class StrategyState(Record):
    guarded: bool
    max_loss: float
    mix: Annotated[Doubles, MAX_MOVES]
    forecast: Annotated[Doubles, MAX_MOVES]
    budget: RiskBudget
    stage_game: StageGame


class Strategy:
    """One seat's play in one match. Call `choose` or `choose_from_logits`, and then `tell`, once a round."""

    def __init__(self, rules: Rules, max_loss: float | None, seed: int = 0) -> None:
        """`max_loss` is the guard's bound, or None for no guard."""
        require_max_loss(max_loss)
        self.states = opening_states(rules, [seed])
        """The match, as an array of one state that an `Observer` can watch."""
        self._solutions = solution_of(rules).base
        self._memories: Any = np.zeros(1, StrategyState.dtype)
        self._memories["guarded"], self._memories["max_loss"] = max_loss is not None, max_loss or 0
        self._moves = rules.moves

    @property
    def mix(self) -> Doubles:
        """What the latest move was drawn from."""
        return self._memories["mix"][0, : self._moves]

    @property
    def forecast(self) -> Doubles:
        """What the opponent was expected to throw then."""
        return self._memories["forecast"][0, : self._moves]

    def choose(self, weights: ArrayLike) -> int:
        """A move, from a weight for each. No weight may be negative."""
        self.mix[:], self.forecast[:] = weights, math.nan
        return _choose(self._solutions, self._memories, self.states, False)

    def choose_from_logits(self, policy: ArrayLike, forecast: ArrayLike = math.nan) -> int:
        """A move, from a logit for each. Without a forecast, the opponent is expected to play the equilibrium."""
        self.mix[:], self.forecast[:] = policy, forecast
        return _choose(self._solutions, self._memories, self.states, True)

    def tell(self, mine: int, theirs: int) -> None:
        settle_first(self.states, int(mine), int(theirs))


@kernel
def _choose(solutions: list[Solution], memories: list[StrategyState], states: list[MatchState], logits: bool) -> int:
    memory, match = memories[0], states[0]
    mix, forecast = memory.mix[: match.moves], memory.forecast[: match.moves]
    make_legal_mix(mix, logits, match)
    normalise(forecast, logits)
    fill_stage_game(solutions[0], match, memory.stage_game)
    repair(mix, memory.stage_game.safe_mix[:])
    repair(forecast, memory.stage_game.their_safe_mix[:])
    if memory.guarded:
        guard(memory.budget, memory.max_loss, memory.stage_game, match, mix)
    return weighted(match, mix)
