"""`throwdown analyse`."""

import contextlib
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from throwdown.cli import options
from throwdown.cli.analysis_options import Against, Matches, refuse_playing_options, stored_folder
from throwdown.cli.printing import note, print_json, print_table, progress_bar, safe, say
from throwdown.game.entrant import Entrant
from throwdown.game.rules import parse_rules
from throwdown.roster import resolve
from throwdown.support.errors import InputError
from throwdown.support.files import write_whole
from throwdown.tournament import evaluate
from throwdown.tournament.analysis import Forecasts, RoundSpan, forecast_scores, load_results, net_by_round
from throwdown.tournament.analysis.by_round import span_ends
from throwdown.tournament.analysis.forecasts import find_agents
from throwdown.tournament.analysis.plot import net_by_round_plot
from throwdown.tournament.evaluation.evaluate import DEFAULT_MATCHES

MOST_COLUMNS = 5


@options.with_groups
def command(
    context: typer.Context,
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE", help="A folder of results, or players to play.")],
    only: Annotated[
        list[str] | None, typer.Option("--player", metavar="NAME", help="Only this player of the results; repeatable.")
    ] = None,
    opponent: Annotated[str | None, typer.Option(metavar="NAME", help="Net by round against this one alone.")] = None,
    width: Annotated[
        int | None, typer.Option(metavar="N", help="Rounds in a span. Default: spans end at 1, 2, 5, 10, 20...")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Draw net by round in a new file.")] = None,
    agents: Annotated[
        list[str] | None,
        typer.Option("--agent", metavar="PATH", help="Where an agent of the results is now, for its forecasts."),
    ] = None,
    forecasts: Annotated[bool, typer.Option(help="Score agents' forecasts, by showing them each match again.")] = True,
    against: Against = None,
    matches: Matches = DEFAULT_MATCHES,
    rules: options.RulesSpec = "classic",
    rounds: options.Rounds = None,
    out: options.Out = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    as_json: options.Json = False,
    *,
    isolation: options.Isolation,
) -> None:
    """Show how fast each player adapts, as net by round, and how well agents forecast each opponent."""
    if plot and (plot.suffix.lower() != ".svg" or plot.exists()):
        raise InputError(f"--plot takes a new file whose name ends in .svg, not {plot}")
    with contextlib.ExitStack() as stack:
        players: list[Entrant] = []
        if folder := stored_folder(sources):
            refuse_playing_options(context)
        else:
            folder = out or Path(stack.enter_context(tempfile.TemporaryDirectory()))
            chosen_rules = parse_rules(rules).with_rounds(rounds)
            span_ends(chosen_rules.rounds, width)
            loading = isolation.load_options()
            players = resolve(sources, chosen_rules, loading)
            with progress_bar("Matches") as progress:
                evaluations = evaluate(
                    players,
                    against or "zoo",
                    chosen_rules,
                    matches=matches,
                    seed=seed,
                    exploitability=False,
                    out=folder,
                    workers=options.worker_count(workers),
                    ray=ray,
                    options=loading,
                    progress=progress,
                )
            note(f"Seed {evaluations[0].seed}")
        results = load_results(folder)
        curves = net_by_round(results, only, opponent=opponent, width=width)
        scores = {}
        if forecasts:
            played = [each for each in players if each.format == "agent" and each.name in curves]
            with progress_bar("Forecasts") as progress:
                scores = forecast_scores(results, agents or played or find_agents(results, curves), progress)
    if plot:
        write_whole(plot, net_by_round_plot(curves))
    if as_json:
        print_json(
            [
                {
                    "player": name,
                    "net_by_round": [span.to_json() for span in curves.get(name, [])],
                    "forecasts": scores[name].to_json() if name in scores else None,
                }
                for name in {**curves, **scores}
            ]
        )
        return
    for name, score in scores.items():
        _print_forecasts(name, score)
    _print_curves(curves)
    has_intervals = scores or len(curves) <= MOST_COLUMNS
    say(safe(f"Rules {results.rules.spec}{'; ± is a 95% interval' if has_intervals else ''}"))
    if forecasts and not scores:
        note("No forecasts: only agents make them, and none was found; name one that has moved with --agent")


def _print_forecasts(name: str, forecasts: Forecasts) -> None:
    scores = [*forecasts.opponents.items(), ("All", forecasts.overall)]
    rows = ([opponent, f"{score.accuracy.times(100):.1f}", f"{score.log_loss:.3f}"] for opponent, score in scores)
    print_table(["Opponent", "Accuracy, %", "Log loss"], rows, safe(f"Forecasts of {name}"))
    say()


def _print_curves(curves: dict[str, list[RoundSpan]]) -> None:
    labels = [
        f"{span.first}-{span.last}" if span.last > span.first else str(span.last)
        for span in max(curves.values(), key=len, default=[])
    ]
    few = len(curves) <= MOST_COLUMNS
    cells = [
        [f"{span.net if few else span.net.value:+z.2f}" for span in spans] + [""] * (len(labels) - len(spans))
        for spans in curves.values()
    ]
    if few:
        print_table(["Rounds", *curves], zip(labels, *cells, strict=True), "Net a round")
    else:
        rows = ([name, *row] for name, row in zip(curves, cells, strict=True))
        print_table(["Rounds", *labels], rows, "Net a round")
    say()
