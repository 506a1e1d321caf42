"""The results of a tournament or an evaluation, and all that can be asked of them."""

import functools
import itertools
import os
import statistics
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, unknown
from throwdown.support.numbers import plain_number
from throwdown.support.tables import Table
from throwdown.tournament.results.measures.by_round import Curves, folder_curves, round_curves, span_ends
from throwdown.tournament.results.measures.cross_table import folder_table, opponents_in
from throwdown.tournament.results.measures.difference import Difference, RoundRange, difference_of
from throwdown.tournament.results.measures.elo import fit_elo
from throwdown.tournament.results.measures.nash import NashAverages, nash_averages
from throwdown.tournament.results.measures.ratings import Ratings
from throwdown.tournament.results.measures.replicator import evolve, folder_shares
from throwdown.tournament.results.pairing import Pairing, both_sides
from throwdown.tournament.results.seed_folders import by_folder, merged, runs_named
from throwdown.tournament.results.series import Series
from throwdown.tournament.results.standings import merit, rank
from throwdown.tournament.results.statistics import Figures, as_json, ranked
from throwdown.tournament.results.storage.store import Store
from throwdown.tournament.results.tables import Headline, headline, leaderboard

if TYPE_CHECKING:
    import numpy as np
    from matplotlib.figure import Figure
    from pandas import DataFrame

Name = str | os.PathLike[str]
"""A player of the results, in any letter case, or a folder of seeds."""

PLOTS = ("standings", "cross-table", "cooperation", "by-round", "population")
MATCH_COLUMNS = (
    *("first", "second", "rounds", "first_score", "second_score", "first_wins", "second_wins", "draws"),
    *("winner", "first_forfeit", "second_forfeit"),
    *("first_invalid_moves", "second_invalid_moves", "first_sticks_as_water", "second_sticks_as_water", "seed"),
    "first_seat",
)


class Results:
    """Matches between players, in memory or stored. Its tables are pandas DataFrames, and its plots matplotlib figures.

    The runs of a folder of seeds make one row or line, whose interval is over them; `each_seed=True` keeps them apart.
    """

    kind: str
    """`tournament` or `evaluation`."""
    rules: Rules
    """The rules that were played."""
    pairings: list[Pairing]
    """Each pair of players once."""
    ranking: str
    """What orders a tournament. An evaluation has none."""
    self_pairings: Sequence[Pairing] = ()

    def __init__(
        self, kind: str, rules: Rules, pairings: list[Pairing], ranking: str = "", self_pairings: Sequence[Pairing] = ()
    ) -> None:
        self.kind, self.rules, self.pairings, self.self_pairings = kind, rules, pairings, self_pairings
        self.ranking = ranking or rules.ranking

    @staticmethod
    def of_series(all_series: Sequence[Series], store: Store) -> "Results":
        """The matches so far of the series that `play_tournament` hands to `on_start`."""
        pairings = [Pairing(series, 0, slice(store.settings.matches)) for series in all_series]
        return Results(store.settings.kind, store.settings.rules, [each for each in pairings if len(each.records)])

    def table(self, each_seed: bool = False) -> "DataFrame":
        """A row a player, best first. The columns are the keys of the commands' JSON."""
        return _frame(list(map(as_json, self.figures(each_seed)))).set_index("player")

    def cross_table(self, each_seed: bool = False, seat: int | None = None) -> "DataFrame":
        """Players by opponents: the row's mean utility a match, or under an `end_chance`, a round.

        Args:
            each_seed: Keep the runs of a folder of seeds apart.
            seat: Where the seats differ, only the matches in which the row had this one: 1 or 2.
        """
        return self._cross_frame(self.mean_utilities(each_seed, seat))

    def cooperation(self, each_seed: bool = False) -> "DataFrame":
        """Players by opponents: how often the row chose to cooperate, in a symmetric game of two moves."""
        if not self.rules.has_cooperation:
            raise InputError("cooperation needs a symmetric game of two moves in which both can gain")
        return self._cross_frame(self.mean_utilities(each_seed, figure="cooperation"))

    def _cross_frame(self, table: dict[str, dict[str, float]]) -> "DataFrame":
        columns = table if self.kind == "tournament" else opponents_in(table)
        frame = _frame(list(table.values()), index=list(table), columns=list(columns))
        return frame.rename_axis(index="player", columns="opponent")

    def matches_table(self) -> "DataFrame":
        """A row a match. An evaluation's further matches for exploitability are left out."""
        return _frame(list(self.match_rows()), columns=MATCH_COLUMNS)

    def ratings(self, each_seed: bool = False) -> "DataFrame":
        """A row a player: its Elo, its Nash average and weight, and its share of an evolving population."""
        frame = _frame(list(map(as_json, self.rated().figures(each_seed)))).set_index("player")
        return frame.astype({key: float for key in frame if key != "runs"})

    def population(self, each_seed: bool = False) -> "DataFrame":
        """Generations by players: each one's share of the population under replicator dynamics."""
        return _frame(folder_shares(self._generations(), each_seed)).rename_axis(index="generation")

    def by_round(
        self,
        players: Name | Sequence[Name] | None = None,
        *,
        opponent: Name | None = None,
        width: int | None = None,
        each_seed: bool = False,
    ) -> "DataFrame":
        """A row for each player and span of rounds: its mean utility a round there, as `net`.

        Args:
            players: Only these.
            opponent: Only the matches against this one.
            width: The rounds in a span. By default spans end at rounds 1, 2, 5, 10, 20, 50 and so on.
            each_seed: Keep the runs of a folder of seeds apart.
        """
        curves = self.curves(players, opponent=opponent, width=width, each_seed=each_seed)
        rows = [{"player": name, **span.to_json()} for name, spans in curves.items() for span in spans]
        return _frame(rows, columns=["player", "first", "last", "net", "ci95", "matches", "reached"])

    def compare(self, first: Name, second: Name, rounds: RoundRange | None = None) -> Difference:
        """One player's population return less another's, with the luck that they share taken out.

        Args:
            first: A player, or a folder of seeds.
            second: Another.
            rounds: Count only the points of these rounds, as in a slice: `(0, 50)` is the first fifty.
        """
        rows = self.rows
        one, other = ({run: rows[run] for run in runs_named(name, rows)} for name in (first, second))
        return difference_of(one, other, rounds)

    def plot(self, kind: str = "standings", **options: Any) -> "Figure":
        """Draw one of the tables.

        Args:
            kind: `standings`, `cross-table`, `cooperation`, `by-round` or `population`.
            options: Those of the method that gives the same table, such as `opponent` or `each_seed`.
        """
        from throwdown.tournament.results import plots

        match kind.lower().replace("_", "-"):
            case "standings":
                return plots.standings_plot(self.figures(**options), self._figures(), *self._headline()[:2])
            case "cross-table":
                return plots.cross_table_plot(self.cross_table(**options), self.rules)
            case "cooperation":
                return plots.cooperation_plot(self.cooperation(**options))
            case "by-round":
                return plots.by_round_plot(self.curves(**options), self.rules)
            case "population":
                return plots.population_plot(folder_shares(self._generations(), **options))
        raise unknown("plot", kind, PLOTS)

    def to_latex(self, each_seed: bool = False, **options: Any) -> str:
        """The table as it is shown, for a paper. `options` go to pandas' `to_latex`, such as `caption` and `label`."""
        return self.leaderboard(each_seed).latex(**options)

    def __repr__(self) -> str:
        return self.leaderboard().text()

    def _repr_html_(self) -> str:
        return self.leaderboard().html()

    # What the tables above are made from. The commands and the report read these, and so need no pandas.

    @functools.cached_property
    def rows(self) -> dict[str, list[Pairing]]:
        """Each player's pairings. An evaluation's opponents have no row."""
        if self.kind == "tournament":
            return both_sides(self.pairings)
        rows: dict[str, list[Pairing]] = {}
        for pairing in self.pairings:
            rows.setdefault(pairing.player, []).append(pairing)
        return rows

    def row(self, player: Name) -> list[Pairing]:
        """A player's pairings, by its name in any letter case."""
        name, *others = runs_named(player, self.rows)
        if others:
            raise InputError(f'"{player}" stands for {1 + len(others)} runs, but one is needed here, such as "{name}"')
        return self.rows[name]

    def figures(self, each_seed: bool = False) -> list[Figures]:
        """The rows of `table`, with each estimate whole."""
        records = self._figures() if each_seed else merged(self._figures())
        return [each | {"rank": place} if "rank" in each else each for place, each in ranked(records, self.merit)]

    def leaderboard(self, each_seed: bool = False) -> Table:
        return leaderboard(self.figures(each_seed), self.rules, self.ranking)

    def mean_utilities(
        self, each_seed: bool = False, seat: int | None = None, figure: str = "utilities"
    ) -> dict[str, dict[str, float]]:
        """The cross-table, best first, with each player against itself where that was played."""
        if seat is not None and not (seat in (1, 2) and self.rules.seatings[1:]):
            raise InputError("`seat` is 1 or 2, for results in which the players took two different seats in turn")

        def mean(*pairings: Pairing) -> float:
            seated = (each.in_seat(seat) if seat else each for each in pairings)
            return statistics.fmean(itertools.chain(*(getattr(each, figure) for each in seated)))

        rows = self.rows
        cells = {name: {each.opponent: mean(each) for each in row} for name, row in rows.items()}
        for own in (each for each in self.self_pairings if each.player in cells):
            cells[own.player][own.player] = mean(own, own.mirrored())
        if not each_seed:
            for own in (each for each in itertools.chain(*rows.values(), self.self_pairings) if each.is_own_seed):
                cells.get(own.player, {}).pop(own.opponent, None)
            cells = folder_table(cells)
        return {each["player"]: cells[each["player"]] for each in self.figures(each_seed)}

    def match_rows(self) -> Iterator[list[Any]]:
        """The rows of `matches_table`."""
        for pairing in self.pairings:
            players = pairing.player, pairing.opponent
            for match in pairing.series.results(pairing.numbers):
                winner = None if match.winner is None else players[match.winner]
                scored = match.rounds, *map(plain_number, match.score), *match.wins, match.draws, winner
                ruled = *match.faults, *match.invalid_moves, *match.sticks_as_water
                yield [*players, *scored, *ruled, match.seed, match.seat or 1]

    def rated(self) -> Ratings:
        measures = {"elo": lambda: fit_elo(self.pairings), "nash": self.nash_averages}
        evolving = {"generations": self._generations} if self.kind == "tournament" else {}
        return Ratings.gathered(self.rules.is_zero_sum, **measures, **evolving)

    def nash_averages(self) -> NashAverages:
        self.rules.require_zero_sum("Nash averaging")
        entries = {name: row[0].fingerprints[0] for name, row in self.rows.items() if self.kind == "tournament"}
        return nash_averages(self.mean_utilities(each_seed=True), entries)

    def curves(
        self,
        players: Name | Sequence[Name] | None = None,
        *,
        opponent: Name | None = None,
        width: int | None = None,
        each_seed: bool = False,
        max_matches: int | None = None,
    ) -> Curves:
        """The spans of `by_round`, by player. `max_matches` reads only each pairing's first."""
        rows = self.rows
        if players is None:
            folders = by_folder(each["player"] for each in self.figures(each_seed=True))
        else:
            named = [players] if isinstance(players, str | os.PathLike) else players
            folders = {key: runs for name in named for key, runs in by_folder(runs_named(name, rows)).items()}
        chosen = {run: rows[run] for runs in folders.values() for run in runs}
        if opponent is not None:
            met = runs_named(opponent, sorted({each.opponent for row in chosen.values() for each in row}), "opponent")
            chosen = {run: [each for each in row if each.opponent in met] for run, row in chosen.items()}
        curves = round_curves(chosen, span_ends(self.rules.rounds, width), max_matches)
        return curves if each_seed else folder_curves(curves, folders)

    def _generations(self) -> dict[str, "np.ndarray"]:
        if self.kind != "tournament":
            raise InputError("a population evolves by its members' matches with each other; play a tournament")
        return evolve(self.mean_utilities(each_seed=True), self.rules.is_zero_sum)

    def _figures(self) -> list[Figures]:
        return [standing.figures() for standing in rank(self.rows, self.ranking)]

    def merit(self, figures: Figures) -> Any:
        return merit(figures)

    def _headline(self) -> Headline:
        return headline(self._figures(), self.rules, self.ranking)


def _frame(data: Any, **labels: Any) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame(data, **labels)
