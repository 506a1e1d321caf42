"""The report: one HTML file that needs nothing else."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from throwdown.board import describe_rules, render_page
from throwdown.support.errors import InputError
from throwdown.tournament.analysis import Results, elo_ratings, nash_averaging, net_by_round
from throwdown.tournament.analysis.plot import COLOURS, net_by_round_plot
from throwdown.tournament.evaluation.scorecard import FCC_PASS_MARK, Evaluation
from throwdown.tournament.intervals import Estimate
from throwdown.tournament.report import replays
from throwdown.tournament.report.cross_table import cell, cross_table
from throwdown.tournament.report.forfeits import group_forfeits
from throwdown.tournament.series import Series
from throwdown.tournament.standings import RANKINGS, Standing
from throwdown.tournament.store import LOG_FILE, Store

MAX_EMBEDDED_BYTES = 32_000_000
"""Past this the page holds each pairing's first matches, and reads any other from the log when asked."""
CURVE_PLAYERS, CURVE_MATCHES = 8, 1000
"""Net by round is for the best few players, from about this many matches, so that the report stays quick to write."""


def tournament_report(
    standings: Sequence[Standing], ranking: str, all_series: Sequence[Series], store: Store
) -> Iterator[str]:
    nets = {standing.player: standing.nets for standing in standings}
    results, nash = Results.of_series(all_series, store), None
    # The standings are worth a report even if the solver finds no equilibrium.
    with contextlib.suppress(InputError):
        nash = nash_averaging(results)
    tables = {"standings": standings, "key": RANKINGS[ranking], "elo": elo_ratings(results), "nash": nash}
    return _render("tournament.html", nets, list(nets), all_series, store, results, **tables)


def evaluation_report(evaluations: Sequence[Evaluation], all_series: Sequence[Series], store: Store) -> Iterator[str]:
    ranked = sorted(evaluations, key=_merit, reverse=True)
    merits = [_merit(evaluation) for evaluation in ranked]
    nets = {each.player: {opponent: score.net for opponent, score in each.opponents.items()} for each in ranked}
    tables = {"evaluations": ranked, "ranks": [merits.index(merit) + 1 for merit in merits], "fcc_mark": FCC_PASS_MARK}
    results = Results.of_series(all_series, store)
    return _render("evaluation.html", nets, list(ranked[0].opponents), all_series, store, results, **tables)


def _merit(evaluation: Evaluation) -> float:
    return (evaluation.aggregate or evaluation.population_return).value


def _render(
    template: str,
    nets: dict[str, dict[str, Estimate]],
    columns: list[str],
    all_series: Sequence[Series],
    store: Store,
    results: Results,
    **tables: Any,
) -> Iterator[str]:
    settings = store.settings
    counts = {series.names: len(series) for series in all_series}
    cells = {
        (player, opponent): cell(net, counts.get((player, opponent)) or counts[opponent, player])
        for player, row in nets.items()
        for opponent, net in row.items()
    }
    data = {
        "rules": describe_rules(settings.rules),
        "table": cross_table(list(nets), columns, cells),
        "pairings": list(counts),
        "matches": settings.matches,
        "rounds": replays.round_table(all_series, store),
    }
    leaders = list(nets)[:CURVE_PLAYERS]
    curve_matches = min(settings.matches, max(2, CURVE_MATCHES // (len(leaders) * len(columns))))
    curves = net_by_round(results, leaders, max_matches=curve_matches)
    return render_page(
        Path(__file__).with_name(template),
        settings=settings,
        scored_matches=len(all_series) * settings.matches,
        extra_matches=sum(counts.values()) - len(all_series) * settings.matches,
        forfeits=group_forfeits(all_series, settings.matches),
        curves=curves,
        spans=max(curves.values(), key=len, default=[]),
        curve_plot=net_by_round_plot(curves),
        curve_colours=COLOURS,
        curve_matches=curve_matches,
        has_more_players=len(nets) > len(leaders),
        log_file=LOG_FILE,
        data=data,
        pairings=replays.pairings(all_series, store, MAX_EMBEDDED_BYTES),
        **tables,
    )
