"""What `throwdown train` ends on: a table of seeds or of a sweep, and commands to try next."""

import shlex
import shutil
import sys
from pathlib import Path

from throwdown.cli.printing import print_table, safe, say
from throwdown.cli.scores import is_roshambo_benchmark, print_evaluations
from throwdown.game.payoffs import CLASSIC
from throwdown.game.rules import Rules
from throwdown.tournament import Estimate
from throwdown.tournament.text import decimals
from throwdown.training.run.plan import GAME_FILE
from throwdown.training.run.sweep_results import PLOT_FILE, TABLE_FILE, SweepResults, SweepRow

_HEADINGS = {"population_return": "Population\nreturn", "exploitability": "Exploitability", "aggregate": "Aggregate"}


def print_runs(results: SweepResults, rules: Rules, brief: bool) -> None:
    """One run, or one config's seeds."""
    evaluations = results.rows[0].evaluations if results.rows else []
    if len(evaluations) > 1:
        figures = results.figure_names()
        rows = [[each.player, *_cells(SweepRow({}, [each]), figures)] for each in evaluations]
        print_table(["Run", *map(_HEADINGS.__getitem__, figures)], [*rows, ["Mean", *_cells(results.rows[0], figures)]])
        say(f"\nRules {safe(rules.spec)}; ± is a 95% interval: over matches, or for the mean over seeds")
    elif evaluations:
        print_evaluations(evaluations, by_opponent=not brief)
    _print_next_steps(results.runs[0], rules, bool(evaluations) and is_roshambo_benchmark(evaluations[0]))


def print_sweep(sweep: SweepResults) -> None:
    if not sweep.rows:
        say(safe(f"Trained every run in {sweep.folder}. For a table, set evaluation.final_matches and resume."))
        return
    figures = sweep.figure_names()
    rows = ([*row.values.values(), *_cells(row, figures, row.behind_best)] for row in sweep.rows)
    print_table([*sweep.keys, *map(_HEADINGS.__getitem__, figures), "Return behind\nthe best"], rows)
    seeds = ", ".join(map(str, sweep.seeds))
    over = f"seeds {seeds}" if len(sweep.seeds) > 1 else f"matches, from the one seed {seeds}; add --seeds for more"
    say(f"\n± is a 95% interval over {over}")
    say(safe(f"Table: {sweep.folder / TABLE_FILE}"))
    say(safe(f"Plot: {sweep.folder / PLOT_FILE}"))


def _cells(row: SweepRow, figures: list[str], *more: Estimate | None) -> list[str]:
    spec = f".{decimals(row.evaluations[0].rules, 1)}f"
    return ["" if estimate is None else format(estimate, spec) for estimate in (*map(row.figure, figures), *more)]


def _print_next_steps(folder: Path, rules: Rules, benchmarked: bool) -> None:
    run, option = quoted(folder), _rules_option(folder, rules)
    if benchmarked:
        scoring = f"compare {run} champion --against roshambo"
    else:
        scoring = f"evaluate {run} --against {'roshambo' if rules.game == CLASSIC else 'generated'}"
    say("\nTry next:")
    for command in (f"play {run}", f"tournament {run} zoo", scoring):
        say(f"  {_program('throwdown')} {command}{option}")
    say(f"  {_program('tensorboard')} --logdir {run}")


def quoted(text: object) -> str:
    return shlex.quote(str(text))


def _rules_option(folder: Path, rules: Rules) -> str:
    if (folder / GAME_FILE).is_file():
        return f" --rules {quoted(folder / GAME_FILE)}"
    return "" if rules.spec == "classic" else f" --rules {quoted(rules.spec)}"


def _program(name: str) -> str:
    """As it must be typed: after `make demo`, the virtual environment is not yet on the PATH."""
    started = Path(sys.argv[0])
    return quoted(started.with_name(name)) if started.name == "throwdown" and not shutil.which(name) else name
