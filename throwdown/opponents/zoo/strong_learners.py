"""Bots that learn from their payoffs, by textbook online learning."""

import math
from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Nothing, Record
from throwdown.engine.chance import random_classic, weighted
from throwdown.game.referee import MatchState, outcome_of
from throwdown.opponents.bot import Parameter, bot
from throwdown.opponents.zoo.common import copy, is_classic

ARMS = 9


class Forgetting(Record):
    decay: float


class Arms(Record):
    """Three rotations each of rock, of the opponent's last move, and of my own."""

    pulled: int
    pulls: Annotated[Doubles, ARMS]
    winnings: Annotated[Doubles, ARMS]


@bot(
    "bandit",
    "Discounted UCB over nine simple strategies; it learns only from the one that it played.",
    source="after Kocsis and Szepesvari's discounted UCB",
    parameters={"decay": Parameter(0.98, "how much of the past it keeps each round", low=0, high=1)},
)
@kernel
def bandit(match: MatchState, forgetting: Forgetting, arms: Arms) -> int:
    if is_classic(match.their_last):
        for arm in range(ARMS):
            arms.pulls[arm] *= forgetting.decay
            arms.winnings[arm] *= forgetting.decay
        arms.pulls[arms.pulled] += 1
        arms.winnings[arms.pulled] += match.last_outcome
    highest = -math.inf
    for arm in range(ARMS):
        pulls = arms.pulls[arm] + 0.01
        bound = arms.winnings[arm] / pulls + 0.7 / math.sqrt(pulls)
        if bound > highest:
            highest, arms.pulled = bound, arm
    return (copy(match, (0, match.their_last, match.my_last)[arms.pulled // 3]) + arms.pulled) % 3


class Regrets(Record):
    total: Annotated[Doubles, 3]
    positive: Annotated[Doubles, 3]


@bot(
    "regret-matching",
    "Plays each move in proportion to how much it regrets not having always played it.",
    source="after Hart and Mas-Colell",
)
@kernel
def regret_matching(match: MatchState, settings: Nothing, regrets: Regrets) -> int:
    if is_classic(match.their_last):
        for move in range(3):
            regrets.total[move] += outcome_of(move, match.their_last) - match.last_outcome
            regrets.positive[move] = max(0.0, regrets.total[move])
    if regrets.positive[0] + regrets.positive[1] + regrets.positive[2] == 0:
        return random_classic(match)
    return weighted(match, regrets.positive)
