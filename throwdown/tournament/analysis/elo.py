"""Elo ratings, fitted to all the matches at once, so that their order does not matter (Bradley and Terry, 1952)."""

import math

import numpy as np

from throwdown.tournament.analysis.results import ResultsLike, load_results
from throwdown.tournament.intervals import Estimate

MEAN_RATING = 1500.0
POINTS_PER_LOGIT = 400 / math.log(10)
PRIOR_SPREAD = 1000.0
"""The standard deviation of a prior on each rating. It keeps that of a player who never lost finite."""


def elo_ratings(results: ResultsLike) -> dict[str, Estimate]:
    """Each player's rating, best first. A lead of 400 stands for odds of ten to one; a draw is half a win.

    The interval is that of the distance from the mean rating. An evaluation's opponents are rated too.
    """
    from scipy.optimize import minimize
    from scipy.special import expit, log_expit

    pairings = load_results(results).pairings
    names = sorted({name for pairing in pairings for name in (pairing.player, pairing.opponent)})
    count, place = len(names), {name: index for index, name in enumerate(names)}
    wins = np.zeros((count, count))
    for pairing in pairings:
        player, opponent = place[pairing.player], place[pairing.opponent]
        wins[player, opponent] += pairing.outcomes.sum()
        wins[opponent, player] += (1 - pairing.outcomes).sum()
    played, prior = wins + wins.T, (POINTS_PER_LOGIT / PRIOR_SPREAD) ** 2

    def loss_and_gradient(logits: np.ndarray) -> tuple[float, np.ndarray]:
        leads = logits[:, None] - logits
        loss = prior / 2 * logits @ logits - (wins * log_expit(leads)).sum()
        return loss, prior * logits + (played * expit(leads) - wins).sum(axis=1)

    def hessian(logits: np.ndarray) -> np.ndarray:
        chances = expit(logits[:, None] - logits)
        information = played * chances * chances.T
        return np.diag(prior + information.sum(axis=1)) - information

    logits = minimize(loss_and_gradient, np.zeros(count), jac=True, hess=hessian, method="trust-exact", tol=1e-8).x
    centring = np.eye(count) - 1 / count
    variances = np.diag(centring @ np.linalg.inv(hessian(logits)) @ centring) * POINTS_PER_LOGIT**2
    ratings = (MEAN_RATING + POINTS_PER_LOGIT * centring @ logits).round(6)
    order = np.argsort(-ratings, kind="stable")
    return {names[index]: Estimate(float(ratings[index]), float(variances[index])) for index in order}
