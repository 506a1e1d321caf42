"""Replicator dynamics (Taylor and Jonker, 1978): who survives, if players multiply by how well they score."""

import numpy as np

from throwdown.tournament.results.measures.cross_table import CrossTable, as_matrix
from throwdown.tournament.results.seed_folders import by_folder

GENERATIONS = 1000


def evolve(table: CrossTable, zero_sum: bool) -> dict[str, np.ndarray]:
    """Each player's share of the population in each generation, from equal shares in generation 0.

    A share grows at the rate by which the player's mean utility against the population is above the population's.
    The table is scaled to a range of 1, so the size of the payoffs and where their zero lies do not matter.
    """
    players = list(table)
    utilities = as_matrix(table, players, players, "Replicator dynamics")
    utilities /= np.nanmax(np.abs(utilities)) or 1
    # Without a player's matches against itself, it does as well there as against the others; or if zero-sum, evenly.
    unknown = np.flatnonzero(np.isnan(utilities.diagonal()))
    utilities[unknown, unknown] = np.nanmean(utilities) if zero_sum else np.nanmean(utilities[unknown], axis=1)
    utilities /= np.ptp(utilities) or 1

    def shares_of(logs: np.ndarray) -> np.ndarray:
        sizes = np.exp(logs - logs.max())
        return sizes / sizes.sum()

    logs, history = np.zeros(len(players)), [np.full(len(players), 1 / len(players))]
    # Runge-Kutta steps on the shares' logarithms. Plain steps would make a cycle, such as rock-paper-scissors', grow.
    for _ in range(GENERATIONS):
        first = utilities @ history[-1]
        second = utilities @ shares_of(logs + first / 2)
        third = utilities @ shares_of(logs + second / 2)
        logs += (first + 2 * second + 2 * third + utilities @ shares_of(logs + third)) / 6
        history.append(shares_of(logs))
    return dict(zip(players, np.transpose(history), strict=True))


def lasting_share(shares: np.ndarray) -> float:
    """The mean over the later half of the generations, since shares may cycle for ever."""
    return round(float(shares[len(shares) // 2 :].mean()), 6)


def folder_shares(generations: dict[str, np.ndarray], each_seed: bool = False) -> dict[str, np.ndarray]:
    """The generations, with the runs of a folder of seeds added up, and those who last best first."""
    folders = {name: [name] for name in generations} if each_seed else by_folder(generations)
    shares = {folder: np.sum([generations[run] for run in runs], axis=0) for folder, runs in folders.items()}
    return dict(sorted(shares.items(), key=lambda item: (-lasting_share(item[1]), -item[1].sum())))
