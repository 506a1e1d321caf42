"""The Moran process: whether one newcomer's offspring take over a population.

Each step, everyone plays everyone else. One is picked to breed, in proportion to its score, and its child replaces
one picked at random (Nowak and others, 2004).
"""

import numpy as np
from numpy.typing import ArrayLike

from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules
from throwdown.roster import resolve
from throwdown.support.seeds import derive_seed
from throwdown.tournament import Estimate
from throwdown.tournament.play.match import run_match

RESAMPLES = 200


def fixation_chance(scores: ArrayLike, population: int) -> float:
    """`scores` are the newcomer's against its own kind and against a resident, then a resident's against each."""
    with_own, with_resident, against_newcomer, among_residents = np.asarray(scores)
    newcomers = np.arange(1, population)
    gaining = (newcomers - 1) * with_own + (population - newcomers) * with_resident
    losing = newcomers * against_newcomer + (population - newcomers - 1) * among_residents
    # Where nobody scores, everyone is as likely to breed.
    odds = np.cumsum(np.log(losing + 1e-300) - np.log(gaining + 1e-300))
    return float(np.exp(-np.logaddexp.reduce([0, *odds])))


def invasion_chances(resident: Entrant, rules: Rules, population: int, matches: int, seed: int) -> dict[str, Estimate]:
    """For each bot of the zoo, likeliest first. Scores count from the table's lowest payoff, if that is negative."""
    floor, rng = min(0, *map(min, rules.game.payoffs)), np.random.default_rng(seed)

    def scores(first: Entrant, second: Entrant) -> np.ndarray:
        results = (run_match(first, second, rules, derive_seed(seed, first.name, number)) for number in range(matches))
        return np.array([np.divide(each.score, each.rounds or 1) - floor for each in results]).clip(0)

    chances, among_residents = {}, scores(resident, resident).mean(axis=1)
    for bot in resolve(["zoo"], rules):
        sample = np.column_stack([scores(bot, bot).mean(axis=1), scores(bot, resident), among_residents])
        resampled = sample[rng.integers(matches, size=(RESAMPLES, matches))].mean(axis=1)
        variance = np.var([fixation_chance(each, population) for each in resampled]) if matches > 1 else np.nan
        chances[bot.name] = Estimate(fixation_chance(sample.mean(axis=0), population), round(float(variance), 15))
    return dict(sorted(chances.items(), key=lambda item: -item[1].value))
