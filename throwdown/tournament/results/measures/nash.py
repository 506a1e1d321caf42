"""Nash averaging (Balduzzi, Tuyls, Perolat and Graepel, "Re-evaluating evaluation", 2018).

A player's rating is its net against the hardest mix of opponents: the equilibrium of the game whose moves are the
players. Weak or repeated opponents add nothing to that mix.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from throwdown.tournament.results.measures.cross_table import CrossTable, as_matrix, opponents_in, round_robin_players
from throwdown.tournament.results.measures.max_entropy import column_mix, symmetric_mix


@dataclass(frozen=True)
class NashAverages:
    ratings: dict[str, float]
    """Each player's net against the mix, best first. In a round robin the best is 0."""
    weights: dict[str, float]
    """Each opponent's share of the mix."""


def nash_averages(table: CrossTable, fingerprints: Mapping[str, str] | None = None) -> NashAverages:
    """If the table's players are its opponents, the two sides of a pairing are averaged.

    Of a round robin's players with one fingerprint only the first is rated, since a copy's row differs only by luck.
    """
    first_with: dict[str, str] = {}
    originals = {name: first_with.setdefault(key, name) for name, key in sorted((fingerprints or {}).items())}
    copies = {name: original for name, original in originals.items() if name != original}
    players = [name for name in table if name not in copies]
    if round_robin_players(table):
        opponents, nets = players, np.nan_to_num(as_matrix(table, players, players, "Nash averaging"))
        nets = nets / 2 - nets.T / 2
    else:
        opponents = opponents_in(table)
        nets = as_matrix(table, players, opponents, "Nash averaging", needs_diagonal=True)
    # Entropy would favour whoever is listed twice, so equal columns count once.
    _, kept, column_of, repeats = np.unique(nets, True, True, True, axis=1)
    distinct = nets[:, kept]
    mix = symmetric_mix(distinct[kept]) if opponents is players else column_mix(np.unique(distinct, axis=0))
    mix = (mix / repeats)[column_of.ravel()]
    # Rounding error must not part those who are level.
    gains = np.where(np.abs(nets @ mix) > 1e-9 * (np.abs(nets) @ mix), nets @ mix, 0)
    ratings = {name: float(f"{gain:.10g}") for name, gain in zip(players, gains, strict=True)}
    weights = {name: float(f"{share:.12g}") for name, share in zip(opponents, mix, strict=True)}
    for original in set(copies.values()):
        names = [name for name in originals if originals[name] == original]
        ratings |= dict.fromkeys(names, ratings[original])
        weights |= dict.fromkeys(names, weights[original] / len(names))
    return NashAverages(_best_first(ratings), _best_first(weights))


def _best_first(values: dict[str, float]) -> dict[str, float]:
    return dict(sorted(values.items(), key=lambda item: (-item[1], item[0])))
