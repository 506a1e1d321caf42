"""What needs more than one `Results`, or less: two stored evaluations, a bare cross-table, or the agents themselves."""

from collections.abc import Callable

from throwdown.roster import Players
from throwdown.support.errors import InputError
from throwdown.tournament.results.measures.cross_table import CrossTable
from throwdown.tournament.results.measures.difference import Difference, RoundRange, difference_of
from throwdown.tournament.results.measures.forecasts import Forecasts, score_forecasts
from throwdown.tournament.results.measures.nash import NashAverages, nash_averages
from throwdown.tournament.results.storage.loading import ResultsLike, load_results, require_same_rules


def nash_averaging(table: CrossTable) -> NashAverages:
    """Each player's net against the hardest mix of its opponents, and that mix.

    Args:
        table: A cross-table, as a dict of each player's nets by opponent. For results, call their `ratings`.
    """
    if not hasattr(table, "items"):
        raise InputError("nash_averaging takes a cross-table; for results, call their `ratings()`")
    return nash_averages(table)


def paired_difference(first: ResultsLike, second: ResultsLike, *, rounds: RoundRange | None = None) -> Difference:
    """One evaluation's population return less another's, with the luck that they share taken out.

    Args:
        first: An evaluation, a list of the evaluations of several runs, or a stored evaluation.
        second: Another. For two players of the same results, call their `compare`.
        rounds: Count only the points of these rounds, as in a slice: `(0, 50)` is the first fifty.
    """
    one, other = load_results(first), load_results(second)
    if "tournament" in (one.kind, other.kind):
        raise InputError("a tournament has many players; name two of them, and give the tournament as the results")
    require_same_rules(one.rules, other.rules)
    return difference_of(one.rows, other.rows, rounds)


def forecast_scores(
    results: ResultsLike, players: Players | None = None, progress: Callable[[int, int], None] | None = None
) -> dict[str, Forecasts]:
    """How well each agent foresaw its opponents' moves. It must still be found by its name, unchanged.

    Args:
        results: A tournament, evaluations, or their folder.
        players: Score these instead: agents that have moved, or any `Player` with a forecast in `expected`.
        progress: Called with the number of pairings done, and the number due.
    """
    loaded = load_results(results)
    return score_forecasts(loaded.rows, loaded.rules, players, progress)
