"""Every rating of a population, side by side."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from throwdown.support.errors import InputError
from throwdown.tournament.results.measures.cross_table import CrossTable, looks_zero_sum, round_robin_players
from throwdown.tournament.results.measures.nash import NashAverages, nash_averages
from throwdown.tournament.results.measures.replicator import evolve, lasting_share
from throwdown.tournament.results.seed_folders import merged
from throwdown.tournament.results.statistics import Estimate, Figures


@dataclass(frozen=True)
class Ratings:
    elo: dict[str, Estimate] = field(default_factory=dict)
    nash: NashAverages = field(default_factory=lambda: NashAverages({}, {}))
    generations: dict[str, np.ndarray] = field(default_factory=dict)
    """Each player's share of the population in each generation."""
    zero_sum: bool = True
    omissions: tuple[str, ...] = ()
    """Why a rating is left out, for each that is."""

    @classmethod
    def of_table(cls, table: CrossTable) -> "Ratings":
        """For a cross-table alone, which says neither who won nor under what rules."""
        zero_sum = looks_zero_sum(table)
        nash = nash_averages(table) if zero_sum else NashAverages({}, {})
        omissions = () if zero_sum else ("Nash averaging needs a zero-sum game, and this table is not of one",)
        return cls({}, nash, evolve(table, zero_sum) if round_robin_players(table) else {}, zero_sum, omissions)

    @classmethod
    def gathered(cls, zero_sum: bool, **measures: Callable[[], Any]) -> "Ratings":
        """From a function for each field. One that refuses is left out, so that the others still stand."""
        found, omissions = {}, []
        for name, measure in measures.items():
            try:
                found[name] = measure()
            except InputError as error:
                omissions.append(str(error))
        return cls(**found, zero_sum=zero_sum, omissions=tuple(omissions))

    def figures(self, each_seed: bool = False) -> list[Figures]:
        """A record a player, best first: by Elo, or where both can gain, by its share of the population."""
        columns: dict[str, Mapping[str, object]] = {
            "elo": self.elo,
            "nash_average": self.nash.ratings,
            "nash_weight": self.nash.weights,
            "population_share": {name: lasting_share(shares) for name, shares in self.generations.items()},
        }
        names = {name: None for column in columns.values() for name in column}
        records: list[Figures] = [{"player": name} | {key: columns[key].get(name) for key in columns} for name in names]
        if not each_seed:
            records = merged(records, added=("nash_weight", "population_share"))
        key = "population_share" if self.generations and not self.zero_sum else "elo" if self.elo else "nash_average"
        return sorted(records, key=lambda record: np.inf if record[key] is None else -float(record[key]))
