"""Bots that learn from their payoffs, by textbook online learning."""

import math
from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Nothing, Record
from throwdown.engine.chance import weighted
from throwdown.game.referee import MAX_MOVES, MatchState
from throwdown.game.rules import Rules
from throwdown.opponents.bot import Parameter, Plays, bot
from throwdown.opponents.responses import counter, is_plain, largest_payoff, plain_moves, random_move
from throwdown.opponents.zoo.common import copy

# Besides each fixed move: the opponent's last move and my own, each countered up to twice.
REACTIVE_ARMS = 6


class BanditSettings(Record):
    decay: float
    stake: float


def _bandit_settings(rules: Rules, decay: float) -> BanditSettings:
    return BanditSettings.new(decay=decay, stake=largest_payoff(rules.game))


class Arms(Record):
    pulled: int
    pulls: Annotated[Doubles, MAX_MOVES + REACTIVE_ARMS]
    winnings: Annotated[Doubles, MAX_MOVES + REACTIVE_ARMS]


@bot(
    "bandit",
    "Discounted UCB over each fixed move and six reactions; it learns only from the one that it played.",
    source="after Kocsis and Szepesvari's discounted UCB",
    parameters={"decay": Parameter(0.98, "how much of the past it keeps each round", low=0, high=1)},
    settings=_bandit_settings,
    plays=Plays.ANY,
)
@kernel
def bandit(match: MatchState, settings: BanditSettings, arms: Arms) -> int:
    fixed = plain_moves(match)
    if is_plain(match, match.their_last):
        for arm in range(fixed + REACTIVE_ARMS):
            arms.pulls[arm] *= settings.decay
            arms.winnings[arm] *= settings.decay
        arms.pulls[arms.pulled] += 1
        arms.winnings[arms.pulled] += match.payoffs[match.my_last][match.their_last] / settings.stake
    highest = -math.inf
    for arm in range(fixed + REACTIVE_ARMS):
        pulls = arms.pulls[arm] + 0.01
        bound = arms.winnings[arm] / pulls + 0.7 / math.sqrt(pulls)
        if bound > highest:
            highest, arms.pulled = bound, arm
    if arms.pulled < fixed:
        return arms.pulled
    side, counters = divmod(arms.pulled - fixed, 3)
    move = copy(match, match.my_last if side else match.their_last)
    for _ in range(counters):
        move = counter(match, move)
    return move


class Regrets(Record):
    total: Annotated[Doubles, MAX_MOVES]
    positive: Annotated[Doubles, MAX_MOVES]


@bot(
    "regret-matching",
    "Plays each move in proportion to how much it regrets not having always played it.",
    source="after Hart and Mas-Colell",
    plays=Plays.ANY,
)
@kernel
def regret_matching(match: MatchState, settings: Nothing, regrets: Regrets) -> int:
    moves, regretted = plain_moves(match), 0.0
    for move in range(moves):
        if is_plain(match, match.their_last):
            gained = match.payoffs[match.my_last][match.their_last]
            regrets.total[move] += match.payoffs[move][match.their_last] - gained
            regrets.positive[move] = max(0.0, regrets.total[move])
        regretted += regrets.positive[move]
    return weighted(match, regrets.positive[:moves]) if regretted else random_move(match)
