"""From predictions to a move, in any game."""

import math
from collections.abc import Callable, Sequence
from typing import Annotated, Any

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Record
from throwdown.engine.chance import weighted
from throwdown.game.referee import MAX_MOVES, MatchState
from throwdown.game.rules import Rules
from throwdown.opponents.general.predictors import Predictions, PredictorSet, PredictorSpec, plan_predictors, predict
from throwdown.opponents.responses import any_highest, counter, random_move

# Ways of making one belief from several predictors.
SUMMED, SUREST, FIRST_WITH_AN_IDEA = range(3)
# The move that it takes from the belief.
LIKELIEST, RAREST, SAMPLED, BEST_RESPONSE = range(4)
# Added to a predictor's total, so that a few sightings count for less than many.
PRIOR = 1.5


class Answer(Record):
    first: int
    count: int
    """It answers this many predictors, from `first` on."""
    pooling: int
    reading: int
    counters: int
    """How many times it then replaces the move with its counter."""
    temperature: float
    """Softens a best response. It is in points."""


class Belief(Record):
    shares: Annotated[Doubles, MAX_MOVES]
    values: Annotated[Doubles, MAX_MOVES]


@kernel
def answer(match: MatchState, how: Answer, predictions: Predictions, belief: Belief) -> int:
    """The move that answers the predictions, or a random one if no predictor has an idea."""
    shares, values = belief.shares[: match.moves], belief.values[: match.moves]
    if not _pool(how, predictions, shares):
        return random_move(match)
    if how.reading == BEST_RESPONSE:
        move = _best_response(match, shares, how.temperature, values)
    elif how.reading == SAMPLED:
        move = weighted(match, shares)
    else:
        for index in range(match.moves):
            values[index] = shares[index] if how.reading == LIKELIEST else -shares[index]
        move = any_highest(match, values)
    for _ in range(how.counters):
        move = counter(match, move)
    return move


@kernel
def _pool(how: Answer, predictions: Predictions, shares: Doubles) -> bool:
    """Fill `shares`, and say whether any predictor has an idea."""
    for move in range(len(shares)):
        shares[move] = 0
    surest = 0.0
    for index in range(how.first, how.first + how.count):
        evidence, total, highest = predictions.evidence[index], PRIOR, 0.0
        for move in range(len(shares)):
            total, highest = total + evidence[move], max(highest, float(evidence[move]))
        if how.pooling == SUMMED:
            for move in range(len(shares)):
                shares[move] += evidence[move] / (total * how.count)
        elif highest / total > surest and (how.pooling == SUREST or surest == 0):
            for move in range(len(shares)):
                shares[move] = evidence[move] / total
        surest = max(surest, highest / total)
    return surest > 0


@kernel
def _best_response(match: MatchState, shares: Doubles, temperature: float, values: Doubles) -> int:
    for mine in range(match.moves):
        values[mine] = 0
        for theirs in range(match.moves):
            values[mine] += match.payoffs[mine][theirs] * shares[theirs]
    best = any_highest(match, values)
    if temperature == 0:
        return best
    highest = values[best]
    for mine in range(match.moves):
        values[mine] = math.exp((values[mine] - highest) / temperature)
    return weighted(match, values)


class ResponderSettings(Record):
    answer: Answer
    predictors: PredictorSet


class ResponderState(Record):
    belief: Belief
    predictions: Predictions


@kernel
def respond(match: MatchState, settings: ResponderSettings, state: ResponderState) -> int:
    """The step of a bot that gives one answer to all its predictors."""
    predict(match, settings.predictors, state.predictions)
    return answer(match, settings.answer, state.predictions, state.belief)


def responder(
    specs: Sequence[PredictorSpec], reading: int = LIKELIEST, pooling: int = SUMMED
) -> Callable[[Rules], ResponderSettings]:
    """Makes the settings with which `respond` beats what these predictors expect."""

    def build(rules: Rules) -> ResponderSettings:
        settings: Any = ResponderSettings.new()
        plan_predictors(settings["predictors"], specs, rules.moves)
        settings["answer"] = 0, len(specs), pooling, reading, reading != BEST_RESPONSE, 0
        return settings

    return build
