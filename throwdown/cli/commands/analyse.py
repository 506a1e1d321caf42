"""`throwdown analyse`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from throwdown.cli import options
from throwdown.cli.contest_options import Against, Contest, require_new_chart_file, stored_results
from throwdown.cli.printing import note, print_json, print_table, progress_bar, safe, say
from throwdown.game.entrant import Entrant
from throwdown.roster import resolve
from throwdown.tournament import Results, evaluate
from throwdown.tournament.analysis import forecast_scores
from throwdown.tournament.results import tables as text
from throwdown.tournament.results.measures.by_round import MOSTLY_REACHED, Curves, folder_curves, span_ends
from throwdown.tournament.results.measures.forecasts import Forecasts, find_agents
from throwdown.tournament.results.seed_folders import by_folder, with_folders


@options.with_groups
def command(
    context: typer.Context,
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE", help="A folder of results, or players to play.")],
    *,
    only: Annotated[
        list[str] | None, typer.Option("--player", metavar="NAME", help="Only this player of the results; repeatable.")
    ] = None,
    opponent: Annotated[str | None, typer.Option(metavar="NAME", help="Net by round against this one alone.")] = None,
    width: Annotated[
        int | None, typer.Option(metavar="N", help="Rounds in a span. Default: spans end at 1, 2, 5, 10, 20...")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw net by round in a new file: SVG, PNG or PDF.")
    ] = None,
    agents: Annotated[
        list[str] | None,
        typer.Option("--agent", metavar="PATH", help="Where an agent of the results is now, for its forecasts."),
    ] = None,
    forecasts: Annotated[bool, typer.Option(help="Score agents' forecasts, by showing them each match again.")] = True,
    against: Against = None,
    as_json: options.Json = False,
    contest: Contest,
) -> None:
    """Show how fast each player adapts, as net by round, and how well agents forecast each opponent."""
    require_new_chart_file(plot)
    players: list[Entrant] = []
    if not (results := stored_results(context, sources)):
        span_ends((rules := contest.chosen_rules(sources)).rounds, width)
        players = resolve(sources, rules, contest.isolation.load_options())
        results = contest.play(evaluate, players, against, exploitability=False)
        note(f"Seed {results[0].seed}")
    runs = results.curves(only, opponent=opponent, width=width, each_seed=True)
    curves, scores = folder_curves(runs, by_folder(runs)), {}
    if forecasts:
        played = [each for each in players if each.format == "agent" and each.name in runs]
        found = agents or played or find_agents({run: results.rows[run] for run in runs}, results.rules)
        with progress_bar("Forecasts") as progress:
            scores = forecast_scores(results, found, progress)
    if plot:
        from throwdown.tournament.results.plots import by_round_plot, save_chart

        save_chart(by_round_plot(curves, results.rules), plot)
    if as_json:
        names = [name for name in results.rows if name in runs or name in scores]
        scored = {name: score.to_json() for name, score in scores.items()}
        records = [_record(name, runs) | {"forecasts": scored.get(name)} for name in names]
        print_json(with_folders(records, (_record(name, curves) for name in curves)))
        return
    for name, score in scores.items():
        _print_forecasts(name, score)
    _print_curves(results, curves, has_intervals=bool(scores) or len(curves) <= text.MOST_COLUMNS)
    if forecasts and not scores:
        note("No forecasts: only agents make them, and none was found; name one that has moved with --agent")


def _record(name: str, curves: Curves) -> dict[str, Any]:
    return {"player": name, "net_by_round": [span.to_json() for span in curves.get(name, [])]}


def _print_forecasts(name: str, forecasts: Forecasts) -> None:
    scores = [*forecasts.opponents.items(), ("All", forecasts.overall)]
    rows = ([opponent, f"{score.accuracy.times(100):.1f}", f"{score.log_loss:.3f}"] for opponent, score in scores)
    print_table(["Opponent", "Accuracy, %", "Log loss"], rows, safe(f"Forecasts of {name}"))
    say()


def _print_curves(results: Results, curves: Curves, has_intervals: bool) -> None:
    print_table(*text.curves_table(curves, results.rules), f"{text.utility_name(results.rules)} a round")
    say(f"\nRules {safe(results.rules.spec)}{'; ± is a 95% interval' if has_intervals else ''}")
    if any(span.reached < MOSTLY_REACHED for spans in curves.values() for span in spans):
        bias = ", and they are not a fair sample" if results.rules.target else ""
        say(f"* Only some matches reached these rounds{bias}.")
    if forfeits := sum(int(pairing.records["forfeited"].any(axis=1).sum()) for pairing in results.pairings):
        say(f"Matches that ended in a forfeit are left out: {forfeits:,}")
