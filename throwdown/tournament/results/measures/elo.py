"""Elo ratings, fitted to all the matches at once, so that their order does not matter (Bradley and Terry, 1952)."""

import math
from collections.abc import Sequence

import numpy as np

from throwdown.tournament.results.pairing import Pairing
from throwdown.tournament.results.statistics import Estimate

MEAN_RATING = 1500.0
POINTS_PER_LOGIT = 400 / math.log(10)
PRIOR_SPREAD = 1000.0
"""The standard deviation of a prior on each rating. It keeps that of a player who never lost finite."""


def fit_elo(pairings: Sequence[Pairing]) -> dict[str, Estimate]:
    """Each player's rating, best first. The interval is that of its distance from the mean rating."""
    names = sorted({name for pairing in pairings for name in (pairing.player, pairing.opponent)})
    count, place = len(names), {name: index for index, name in enumerate(names)}
    wins = np.zeros((count, count))
    for pairing in pairings:
        player, opponent = place[pairing.player], place[pairing.opponent]
        wins[player, opponent] += pairing.outcomes.sum()
        wins[opponent, player] += (1 - pairing.outcomes).sum()
    played, prior = wins + wins.T, (POINTS_PER_LOGIT / PRIOR_SPREAD) ** 2

    logits = np.zeros(count)
    # Newton's method, in steps short enough to be safe where a player never lost.
    for _ in range(200):
        chances = (1 + np.tanh((logits[:, None] - logits) / 2)) / 2
        information = played * chances * chances.T
        hessian = np.diag(prior + information.sum(axis=1)) - information
        step = np.linalg.solve(hessian, prior * logits + (played * chances - wins).sum(axis=1))
        logits -= step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    centring = np.eye(count) - 1 / count
    variances = np.diag(centring @ np.linalg.inv(hessian) @ centring) * POINTS_PER_LOGIT**2
    ratings = (MEAN_RATING + POINTS_PER_LOGIT * centring @ logits).round(6)
    order = np.argsort(-ratings, kind="stable")
    return {names[index]: Estimate(float(ratings[index]), float(variances[index])) for index in order}
