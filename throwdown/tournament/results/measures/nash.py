"""Nash averaging (Balduzzi, Tuyls, Perolat and Graepel, "Re-evaluating evaluation", 2018).

A player's rating is its net against the hardest mix of opponents: the equilibrium of the game whose moves are the
players. Weak or repeated opponents add nothing to that mix.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from throwdown.support.errors import InputError
from throwdown.tournament.results.measures.cross_table import CrossTable, as_matrix, opponents_in, round_robin_players


@dataclass(frozen=True)
class NashAverages:
    """The hardest mix of opponents, and how each player does against it."""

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


_TIE = 1e-12
"""A sum counts as zero if it is this small beside its own terms."""


def symmetric_mix(payoffs: np.ndarray) -> np.ndarray:
    """For a table that is minus its own transpose, where both players have the same equilibria."""
    payoffs = payoffs / (np.abs(payoffs).max() or 1)
    mix, used, directions = _interior_equilibrium(payoffs)
    if directions.size:
        mix[used] = _most_even(mix[used], directions, payoffs[~used][:, used])
    return mix / mix.sum()


def column_mix(payoffs: np.ndarray) -> np.ndarray:
    """The mix of the columns, for a table of what the rows gain. Gale, Kuhn and Tucker (1950) make it symmetric."""
    payoffs = payoffs / (np.abs(payoffs).max() or 1)
    positive, (rows, columns) = 1 + (payoffs - payoffs.min()) / (np.ptp(payoffs) or 1), payoffs.shape
    upper = np.zeros((rows + columns + 1,) * 2)
    upper[:rows, rows:-1], upper[:rows, -1], upper[rows:-1, -1] = positive, -1, 1
    mix = symmetric_mix(upper - upper.T)[rows:-1]
    return mix / mix.sum()


def _interior_equilibrium(payoffs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """An equilibrium that plays whatever any plays, which those rows are, and the directions to the other equilibria.

    An interior-point method: every row keeps both a share and a shortfall below the best, and their products shrink
    together. Once it is clear which of the two is vanishing in each row, the rows that keep a share are solved exactly.
    """
    count = len(payoffs)
    mix, bound = np.full(count, 1 / count), 2.0
    shortfalls = bound - payoffs @ mix
    for _ in range(200):
        products, errors = mix * shortfalls, bound - payoffs @ mix - shortfalls
        newton = np.block([[np.diag(products) - payoffs * np.outer(mix, mix), mix[:, None]], [mix, 0]])
        *growth, change = np.linalg.solve(newton, [*(0.1 * products.mean() - products - mix * errors), 1 - mix.sum()])
        # Both are relative to their present sizes.
        shares = np.array(growth)
        slacks = 0.1 * products.mean() / products - 1 - shares
        if np.abs(shares - slacks).min() > 0.5 and (found := _solved_on(payoffs, mix, shares > slacks)):
            return found
        step = 0.9 / max(0.9, -shares.min(), -slacks.min())
        mix, shortfalls, bound = mix * (1 + step * shares), shortfalls * (1 + step * slacks), bound + step * change
    raise InputError("found no equilibrium of this table: its figures are too far apart in size")


def _solved_on(
    payoffs: np.ndarray, mix: np.ndarray, used: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """As `_interior_equilibrium`, if there is an equilibrium near `mix` that plays just these rows."""
    if not used.any():
        return None
    terms = payoffs[used][:, used] * mix[used]
    kept = _null_space(terms / np.abs(terms).sum(axis=1, keepdims=True).clip(1e-300))
    factors = kept @ kept.sum(axis=0)
    solved = np.zeros(len(mix))
    solved[used] = mix[used] * factors
    if factors.min() < 0.1 or np.any(payoffs[~used] @ solved >= 0):
        return None
    directions = mix[used, None] * kept
    sums = directions.sum(axis=0, keepdims=True)
    return solved / solved.sum(), used, directions @ _null_space(sums / np.abs(sums).max())


def _null_space(matrix: np.ndarray) -> np.ndarray:
    _, sizes, basis = np.linalg.svd(matrix)
    return basis[np.count_nonzero(sizes > _TIE) :].T


def _most_even(shares: np.ndarray, directions: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Newton's method on the entropy, with a fading barrier that keeps the other rows from gaining."""
    room, slopes = np.concatenate([shares, -others @ shares]), np.vstack([directions, -others @ directions])
    is_share, rooms = np.arange(len(room)) < len(shares), []
    for barrier in np.geomspace(1, 1e-11, 100):
        pull = np.where(is_share, np.log(room), -barrier / room)
        curvature = np.where(is_share, 1 / room, barrier / room**2)
        change = -slopes @ np.linalg.lstsq((slopes.T * curvature) @ slopes, pull @ slopes, rcond=1e-15)[0]
        rooms.append(room := room + change * 0.9 / max(0.9, (-change / room).max()))
    # A row whose room still shrinks with the barrier is level with the best, and only the barrier keeps it behind.
    level, scales = ~is_share & (room < rooms[-20] / 5), rooms[0]
    step = np.linalg.lstsq((slopes / scales[:, None])[level], (room / scales)[level], rcond=1e-9)[0]
    closed = room - slopes @ step
    return (closed if np.all(closed > -_TIE * scales) else room)[is_share].clip(0)
