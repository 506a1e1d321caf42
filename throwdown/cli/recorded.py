"""`throwdown evaluate --recorded`."""

from typing import TYPE_CHECKING, Annotated

import typer

from throwdown.cli.printing import print_json, print_table, progress_bar, say
from throwdown.game.rules import Rules
from throwdown.roster import Players
from throwdown.support.errors import InputError

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

Recorded = Annotated[
    str | None,
    typer.Option(
        metavar="FILE",
        help="Score on recorded games instead: `people`, a CSV, a Kaggle episode or a folder. "
        "Name a CSV's columns as in FILE:person=A,bot=B,game=C,round=D,moves=1+0.",
    ),
]


def refuse_with_recorded(**given: object) -> None:
    """Options that only live matches have a use for."""
    if flags := [f"--{name}" for name, value in given.items() if value]:
        raise InputError(f"--recorded plays no matches, so it cannot go with {' or '.join(flags)}")


def print_recorded_scores(
    players: Players,
    recorded: str,
    rules: Rules,
    rounds: int | None,
    seed: int | None,
    options: "LoadOptions | None",
    as_json: bool,
) -> None:
    from throwdown.tournament.play.recorded import evaluate_recorded
    from throwdown.tournament.results.tables import decimals

    chosen = None if (rules, rounds) == (Rules(), None) else rules.with_rounds(rounds)
    with progress_bar("Games") as progress:
        scores = evaluate_recorded(players, recorded, chosen, seed=seed, options=options, progress=progress)
    if not rules.is_zero_sum:
        scores.sort(key=lambda score: -score.forecast_accuracy.value if score.forecast_accuracy else 0)
    if as_json:
        print_json([score.to_json() for score in scores])
        return
    rows = [
        [
            score.player,
            format(score.net, f"z.{decimals(score.rules, 1)}f"),
            *(format(each, ".3f") if each else "" for each in (score.forecast_accuracy, score.forecast_log_loss)),
        ]
        for score in scores
    ]
    first = scores[0]
    print_table(
        ["Player", "Score" if first.rules.pays_both else "Net", "Forecast\naccuracy", "Forecast\nlog loss"], rows
    )
    say(f"\nRules {first.rules.spec}; recorded games: {len(first.nets)}; ± is a 95% interval; seed {first.seed}")
    say("The people did not react to these players, so this measures reading them, not a live match.")
    if not rules.is_zero_sum:
        say(
            "They are ranked by forecast accuracy, not by score: a recording cannot react, so whoever takes most, such "
            "as a defector, outscores all others on every one.\n"
            "A player with no log loss has no forecast, so its own move in the person's seat counts as one."
        )
