"""What `throwdown train` ends on: a table of seeds or of a sweep, and commands to try next."""

import shlex
import shutil
import sys
from pathlib import Path

from throwdown.agents.run_folder import learners_of
from throwdown.cli.printing import print_table, safe, say
from throwdown.cli.scores import is_roshambo_benchmark, print_caveats, print_evaluations
from throwdown.game.payoffs import CLASSIC
from throwdown.game.rules import Rules
from throwdown.training.sweep.scores import PLOT_FILE, TABLE_FILE, SweepResults


def print_runs(results: SweepResults, rules: Rules, brief: bool) -> None:
    """One run, or one config's seeds."""
    evaluations = results.rows[0].evaluations if results.rows else []
    if len(learners_of(results.folder)) > 1 and evaluations:
        print_evaluations(evaluations, by_opponent=False)
    elif len(evaluations) > 1:
        print_table(*results.leaderboard())
        say(f"\nRules {safe(rules.spec)}; ± is a 95% interval: over matches, or for the mean over seeds")
        print_caveats(evaluations)
    elif evaluations:
        print_evaluations(evaluations, by_opponent=not brief)
    _print_next_steps(results, rules, bool(evaluations) and is_roshambo_benchmark(evaluations[0]))


def print_sweep(sweep: SweepResults) -> None:
    if not sweep.rows:
        say(safe(f"Trained every run in {sweep.folder}. For a table, set evaluation.final_matches and resume."))
        return
    print_table(*sweep.leaderboard())
    seeds = ", ".join(map(str, sweep.seeds))
    over = f"seeds {seeds}" if len(sweep.seeds) > 1 else f"matches, from the one seed {seeds}; add --seeds for more"
    say(f"\n± is a 95% interval over {over}")
    print_caveats([evaluation for row in sweep.rows for evaluation in row.evaluations])
    say(safe(f"Table: {sweep.folder / TABLE_FILE}"))
    say(safe(f"Plot: {sweep.folder / PLOT_FILE}"))


def _print_next_steps(results: SweepResults, rules: Rules, benchmarked: bool) -> None:
    runs, one_run = quoted(results.folder), quoted(learners_of(results.runs[0])[0])
    if benchmarked:
        scoring = f"compare {runs} champion --against roshambo"
    else:
        scoring = f"evaluate {runs} --against {'roshambo' if rules.game == CLASSIC else 'generated'}"
    say("\nTry next:")
    for command in (f"play {one_run}", f"tournament {runs} zoo", scoring):
        say(f"  {_program('throwdown')} {command}")
    say(f"  {_program('tensorboard')} --logdir {runs}")


def quoted(text: object) -> str:
    return shlex.quote(str(text))


def _program(name: str) -> str:
    """As it must be typed: after `make demo`, the virtual environment is not yet on the PATH."""
    started = Path(sys.argv[0])
    return quoted(started.with_name(name)) if started.name == "throwdown" and not shutil.which(name) else name
