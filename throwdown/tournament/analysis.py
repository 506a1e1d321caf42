"""The measures of `Results` as functions, which also take a folder or a list of evaluations."""

from collections.abc import Callable, Mapping, Sequence

from throwdown.roster import Players
from throwdown.support.errors import InputError
from throwdown.tournament.results.intervals import Estimate
from throwdown.tournament.results.loading import ResultsLike, load_results, require_same_rules
from throwdown.tournament.results.measures.by_round import RoundSpan
from throwdown.tournament.results.measures.cross_table import CrossTable
from throwdown.tournament.results.measures.difference import Difference, RoundRange, difference_of
from throwdown.tournament.results.measures.elo import fit_elo
from throwdown.tournament.results.measures.forecasts import Forecasts, ForecastScore, score_forecasts
from throwdown.tournament.results.measures.nash import NashAverages, nash_averages
from throwdown.tournament.results.results import Name, Results

__all__ = [
    "Difference",
    "ForecastScore",
    "Forecasts",
    "NashAverages",
    "Results",
    "RoundSpan",
    "elo_ratings",
    "forecast_scores",
    "load_results",
    "nash_averaging",
    "net_by_round",
    "paired_difference",
]


def elo_ratings(results: ResultsLike) -> dict[str, Estimate]:
    """Each player's Elo rating, best first. An evaluation's opponents are rated too.

    Args:
        results: A tournament, evaluations, or their folder.
    """
    return fit_elo(load_results(results).pairings)


def nash_averaging(results: ResultsLike | CrossTable) -> NashAverages:
    """Each player's net against the hardest mix of its opponents, and that mix.

    Args:
        results: A tournament, evaluations or their folder; or a cross-table, as a dict of each player's nets.
    """
    return nash_averages(results) if isinstance(results, Mapping) else load_results(results).nash_averages()


def net_by_round(
    results: ResultsLike,
    players: Name | Sequence[Name] | None = None,
    *,
    opponent: Name | None = None,
    width: int | None = None,
    max_matches: int | None = None,
) -> dict[str, list[RoundSpan]]:
    """Each player's mean utility a round, in spans of rounds.

    Args:
        results: A tournament, evaluations, or their folder.
        players: Only these. A folder of seeds that is named here gives one curve, with its interval over the seeds.
        opponent: Only the matches against this one.
        width: The rounds in a span. By default spans end at rounds 1, 2, 5, 10, 20, 50 and so on.
        max_matches: Read only each pairing's first matches.
    """
    loaded = load_results(results)
    return loaded.curves(players, opponent=opponent, width=width, each_seed=players is None, max_matches=max_matches)


def paired_difference(
    first: ResultsLike, second: ResultsLike, results: ResultsLike | None = None, *, rounds: RoundRange | None = None
) -> Difference:
    """One side's population return less the other's, with the luck that they share taken out.

    Args:
        first: An evaluation, a list of the evaluations of several runs, or a stored evaluation.
        second: Another.
        results: Results that hold both sides, which are then given by name: a player, or a folder of seeds.
        rounds: Count only the points of these rounds, as in a slice: `(0, 50)` is the first fifty.
    """
    if results is not None:
        return load_results(results).compare(first, second, rounds)  # type: ignore[arg-type]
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
