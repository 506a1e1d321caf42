"""Solving any rules for `fill_stage_game`."""

import functools
from typing import Any

from throwdown.agents.guard.stage_game import Solution
from throwdown.game.rules import Rules
from throwdown.search.equilibrium import solve
from throwdown.search.matrix_game import equilibrium_mix, noisy_payoffs


@functools.lru_cache(maxsize=16)
def solution_of(rules: Rules) -> Any:
    """A `Solution` record. It is shared: only read it."""
    if rules.has_dynamite:
        return Solution.new(grid=solve(rules))
    solution, moves = Solution.new(), rules.moves
    gain = noisy_payoffs(rules.game, rules.noise)
    if not rules.is_zero_sum:
        # No mix is safe here. This one only stands in for a network that has overflowed.
        solution.mix[:moves], solution.gain[:moves, :moves] = 1 / moves, gain
        return solution
    mix = equilibrium_mix(rules.game, rules.noise)
    # Noise lets a thrown move beat the equilibrium by luck. Measured from the equilibrium's own gain, that luck
    # cancels, and the guard cannot spend it. docs/guard.md has the proof.
    solution.mix[:moves], solution.gain[:moves, :moves] = mix, gain - mix @ gain if rules.noise else gain
    return solution
