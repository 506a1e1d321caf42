"""Round robins: speed beside OpenSpiel's simple bots, the gain from a second worker, and scaling.

python benchmarks/tournament.py
"""

import itertools
import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pyspiel

from throwdown.tournament import play_tournament

ROUNDS = 1000
SIMPLE_ZOO_BOTS = ["rock", "random", "cycle", "copycat", "bias-breaker", "no-repeat", "biased", "kris"]
SIMPLE_OPENSPIEL_BOTS = [
    "rockbot",
    "randbot",
    "rotatebot",
    "copybot",
    "freqbot2",
    "switchbot",
    "r226bot",
    "antirotnbot",
]
PAIRINGS = len(SIMPLE_ZOO_BOTS) * (len(SIMPLE_ZOO_BOTS) - 1) // 2

SLOW_ENTRY = """
def player(previous):
    return "RPS"[sum(number * number for number in range(4000)) % 3]
"""


def open_spiel_rate(matches: int) -> float:
    """Rounds a second, with nothing stored."""
    game = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={ROUNDS},recall=1)")
    started = time.perf_counter()
    for names in list(itertools.combinations(SIMPLE_OPENSPIEL_BOTS, 2)) * matches:
        first, second = (pyspiel.make_roshambo_bot(seat, name, ROUNDS) for seat, name in enumerate(names))
        state = game.new_initial_state()
        for _ in range(ROUNDS):
            state.apply_actions([first.step(state), second.step(state)])
    return PAIRINGS * matches * ROUNDS / (time.perf_counter() - started)


def stored_seconds(players: list[str], matches: int, workers: int = 1) -> float:
    """The time to play, store every move, and write the tables and the report."""
    with tempfile.TemporaryDirectory() as out:
        started = time.perf_counter()
        play_tournament(players, matches=matches, seed=0, out=out, workers=workers)
        return time.perf_counter() - started


def warm_seconds_and_megabytes(matches: int) -> tuple[float, float]:
    stored_seconds(SIMPLE_ZOO_BOTS, 2)
    return stored_seconds(SIMPLE_ZOO_BOTS, matches), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def speed_and_scaling(matches: int = 250) -> None:
    # A process each, so that each has its own peak of memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        (seconds, memory), (more_seconds, more_memory) = fresh.map(warm_seconds_and_megabytes, [matches, 10 * matches])
    ours, peer = PAIRINGS * matches * ROUNDS / seconds, open_spiel_rate(20)
    print(f"Simple bots, stored: {ours:,.0f} rounds/s; OpenSpiel {peer:,.0f}; {ours / peer:.1f}x (target 10x)")
    print(f"Ten times {PAIRINGS * matches:,} matches:")
    print(f"  {seconds:.2f} s to {more_seconds:.2f} s; {more_seconds / seconds:.1f}x (at most 11x)")
    print(f"  {memory:.0f} MB to {more_memory:.0f} MB; {more_memory / memory:.2f}x (at most 1.5x)")


def second_worker(matches: int = 10) -> None:
    """One slow entry among quick ones. Two slow ones think at the same time, so one worker already fills two cores."""
    with tempfile.TemporaryDirectory() as entries:
        Path(entries, "slow.py").write_text(SLOW_ENTRY)
        stored_seconds(SIMPLE_ZOO_BOTS, 1)
        one, two = (stored_seconds([entries, *SIMPLE_ZOO_BOTS], matches, workers) for workers in (1, 2))
    print(f"A slow entry: {one:.1f} s on one worker, {two:.1f} s on two; {one / two:.2f}x (target 1.7x)")


if __name__ == "__main__":
    speed_and_scaling()
    second_worker()
