"""The Dynamite equilibrium: its cost, and what an exact best response makes of it.

python benchmarks/equilibrium.py [RULES]
"""

import resource
import sys
import time
import timeit

from throwdown.game import parse_rules
from throwdown.game.referee import MatchState
from throwdown.search.best_response import measure_errors
from throwdown.search.equilibrium import solve
from throwdown.search.simultaneous import solve_matrix
from throwdown.search.stage import Stage, ValueGrid, fill_stage


def main(spec: str = "dynamite") -> None:
    rules = parse_rules(spec)
    started = time.perf_counter()
    grid = solve(rules)
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"solved in {seconds:.2f} s, with loading or compiling its kernels; the process peaked at {peak:.0f} MB")
    print(f"the grid holds {ValueGrid.dtype.itemsize / 1e6:.2f} MB")

    match, stage = MatchState.new(**rules.opening() | {"pot": 3, "their_sticks": rules.sticks // 2}), Stage.new()
    ours = min(timeit.repeat(lambda: fill_stage(grid, match, stage), number=1000, repeat=5)) / 1000
    peer = min(timeit.repeat(lambda: solve_matrix(stage.payoff), number=20, repeat=5)) / 20
    print(f"a round is priced and solved in {ours * 1e6:.1f} µs from Python, {peer / ours:.0f}x SciPy's linprog")

    errors = measure_errors(grid, rules)
    print(f"an exact best response gains {errors.best_response_gain:.2f} points")
    print(f"drift when playing the equilibrium, against any opponent: {errors.drift:.2f} points")
    print(f"drift under any play by both sides, at pots up to 12: {errors.worst_drift:.2f} points")


if __name__ == "__main__":
    main(*sys.argv[1:])
