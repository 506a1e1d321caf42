"""The report: one HTML file that needs nothing else."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from throwdown.board import describe_rules, render_page
from throwdown.tournament.results import tables as text
from throwdown.tournament.results.evaluations import FCC_PASS_MARK, Evaluations
from throwdown.tournament.results.measures.by_round import well_founded
from throwdown.tournament.results.report import replays
from throwdown.tournament.results.report.cross_table import cell, cross_table
from throwdown.tournament.results.report.forfeits import group_forfeits
from throwdown.tournament.results.results import Results
from throwdown.tournament.results.statistics import Estimate, mean_interval, ranked
from throwdown.tournament.results.storage.settings import LOG_FILE, RANKINGS
from throwdown.tournament.results.storage.store import Store
from throwdown.tournament.results.tournament import Tournament

MAX_EMBEDDED_BYTES = 32_000_000
"""Past this the page holds each pairing's first matches, and reads any other from the log when asked."""
CURVE_PLAYERS, CURVE_MATCHES = 8, 1000
"""Net by round is for the best few players, from about this many matches, so that the report stays quick to write."""


def tournament_report(tournament: Tournament, store: Store) -> Iterator[str]:
    cells, rated = {standing.player: standing.nets for standing in tournament.standings}, tournament.rated()
    first = text.headline(list(map(vars, tournament.standings)), tournament.rules, tournament.ranking)
    tables = {"standings": tournament.standings, "key": RANKINGS[tournament.ranking], "first": first, "rated": rated}
    ratings = text.ratings_table(rated.figures())
    return _render("tournament.html", tournament, cells, list(cells), store, ratings=ratings, **tables)


def evaluation_report(evaluations: Evaluations, store: Store) -> Iterator[str]:
    ranks, best_first = zip(*ranked(evaluations, lambda each: evaluations.merit(each.figures())), strict=True)
    cells = {each.player: {name: score.utility for name, score in each.opponents.items()} for each in best_first}
    tables = {"evaluations": best_first, "ranks": ranks, "fcc_mark": FCC_PASS_MARK}
    return _render("evaluation.html", evaluations, cells, list(best_first[0].opponents), store, **tables)


def _cooperation(results: Results, rows: list[str], columns: list[str]) -> dict[str, Any]:
    shares = results.mean_utilities(each_seed=True, figure="cooperation")
    cells = {
        (player, opponent): (share, f"{share:.0%}", f"cooperated in {share:.1%} of rounds", 0, 0, 0)
        for player, row in shares.items()
        for opponent, share in row.items()
    }
    return cross_table(rows, columns, cells)


def _render(
    template: str,
    results: Results,
    utilities: dict[str, dict[str, Estimate]],
    columns: list[str],
    store: Store,
    **tables: Any,
) -> Iterator[str]:
    from throwdown.tournament.results.plots import by_round_plot, inline_svg, line_styles

    settings, rules, all_series = store.settings, results.rules, [pairing.series for pairing in results.pairings]
    own = [pairing for pairing in results.self_pairings if len(pairing.records)]
    shown = all_series + [pairing.series for pairing in own]
    cells = {
        (player, pairing.opponent): cell(row[pairing.opponent], pairing)
        for player, row in utilities.items()
        for pairing in results.rows[player]
    }
    for each in own:
        cells[each.player, each.player] = cell(mean_interval((each.utilities + each.mirrored().utilities) / 2), each)
    data = {
        "rules": describe_rules(rules),
        "table": cross_table(list(utilities), columns, cells),
        "cooperation": _cooperation(results, list(utilities), columns) if rules.has_cooperation else None,
        "pairings": [series.names for series in shown],
        "matches": settings.matches,
        "rounds": replays.round_table(all_series, store.log),
    }
    figures = results.figures()
    leaders = figures[:CURVE_PLAYERS]
    rows_read = sum(leader.get("runs", 1) for leader in leaders)
    curve_matches = min(settings.matches, max(2, CURVE_MATCHES // (rows_read * len(columns))))
    whole_curves = results.curves([leader["player"] for leader in leaders], max_matches=curve_matches)
    curves = well_founded(whole_curves, rules)
    return render_page(
        Path(__file__).with_name(template),
        settings=settings,
        rules=rules,
        utility=text.utility_name(rules),
        extra_decimals=text.decimals(rules, 0),
        over_seeds=results.leaderboard() if len(figures) < len(utilities) else None,
        scored_matches=len(all_series) * settings.matches,
        extra_matches=sum(map(len, all_series)) - len(all_series) * settings.matches,
        forfeits=group_forfeits(all_series, settings.matches),
        curves=curves,
        spans=max(curves.values(), key=len, default=[]),
        is_cut_short=curves != whole_curves,
        curve_plot=inline_svg(by_round_plot(curves, rules, keyed=False)),
        line_styles=line_styles(len(curves)),
        curve_matches=curve_matches,
        has_more_players=len(figures) > len(leaders),
        log_file=LOG_FILE,
        data=data,
        pairings=replays.pairings(shown, store.log, MAX_EMBEDDED_BYTES),
        **tables,
    )
