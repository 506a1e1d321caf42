"""What `throwdown train` ends on: a table of seeds or of a sweep, and commands to try next."""

import shlex
import shutil
import sys
from pathlib import Path

import yaml

from throwdown.cli.printing import print_table, safe, say
from throwdown.game.payoffs import CLASSIC
from throwdown.game.rules import Rules
from throwdown.support.files import write_whole
from throwdown.tournament import Evaluation
from throwdown.training.run.sweep_results import FIGURES, PLOT_FILE, TABLE_FILE, SweepResults, over_seeds

GAME_FILE = "game.yaml"
_HEADINGS = "Population\nreturn", "Exploitability", "Aggregate"


def print_seeds(evaluations: list[Evaluation]) -> None:
    rows = [[each.player, *(format(getattr(each, figure)) for figure in FIGURES)] for each in evaluations]
    means = ["Mean", *(format(over_seeds(evaluations, figure)) for figure in FIGURES)]
    print_table(["Run", *_HEADINGS], [*rows, means])
    say(f"\nRules {safe(evaluations[0].rules.spec)}; ± is a 95% interval: over matches, or for the mean over seeds")


def print_sweep(sweep: SweepResults) -> None:
    if not sweep.rows:
        say(safe(f"Trained every run in {sweep.folder}. For a table, set evaluation.final_matches and resume."))
        return
    rows = (
        [
            *row.values.values(),
            *(format(row.figure(figure)) for figure in FIGURES),
            f"{row.behind_best:.1f}" if row.behind_best else "",
        ]
        for row in sweep.rows
    )
    print_table([*sweep.rows[0].values, *_HEADINGS, "Return behind\nthe best"], rows)
    seeds = ", ".join(map(str, sweep.seeds))
    over = f"seeds {seeds}" if len(sweep.seeds) > 1 else f"matches, from the one seed {seeds}; add --seeds for more"
    say(f"\n± is a 95% interval over {over}")
    say(safe(f"Table: {sweep.folder / TABLE_FILE}"))
    say(safe(f"Plot: {sweep.folder / PLOT_FILE}"))


def print_next_steps(folder: Path, rules: Rules, benchmarked: bool) -> None:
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
    """A game from a file is written into the run, since the user's own may be anywhere, or may change."""
    if isinstance(stored := rules.to_json(), str):
        return "" if stored == "classic" else f" --rules {quoted(stored)}"
    write_whole(folder / GAME_FILE, yaml.safe_dump(stored, sort_keys=False, allow_unicode=True))
    return f" --rules {quoted(folder / GAME_FILE)}"


def _program(name: str) -> str:
    """As it must be typed: after `make demo`, the virtual environment is not yet on the PATH."""
    started = Path(sys.argv[0])
    return quoted(started.with_name(name)) if started.name == "throwdown" and not shutil.which(name) else name
