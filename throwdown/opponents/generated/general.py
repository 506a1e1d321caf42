"""How a generated bot plays a game from a file."""

import math
from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Floats, Record
from throwdown.engine.chance import uniform, weighted
from throwdown.game.referee import MAX_MOVES, MatchState
from throwdown.opponents.general.answers import Answer, Belief, answer
from throwdown.opponents.general.levels import NO_PICK, LevelScores, LevelSelection, select_level
from throwdown.opponents.general.predictors import Predictions, PredictorSet, context_number, predict
from throwdown.opponents.generated.schedule import (
    ANSWER,
    MAX_TACTICS,
    ODDS,
    SCRIPT,
    ScheduleState,
    Script,
    TacticSchedule,
    plays_at_random,
    switch_tactic,
)

MAX_ROWS = 257
# What a row's odds are counted from.
FIRST_MOVE, MY_LAST, THEIR_LAST = range(3)


class ContextOdds(Record):
    their_moves: int
    my_moves: int
    by_outcome: bool
    clock: int
    """The context is the last few moves of each side, perhaps the last outcome, and the round modulo this."""
    anchor: int
    drift: float
    """How fast each row's log odds wander."""
    log_odds: Annotated[Floats, MAX_ROWS, MAX_MOVES]


class GeneralTactic(Record):
    style: int
    answer: Answer
    script: Script
    odds: ContextOdds


class GeneralSettings(Record):
    schedule: TacticSchedule
    random_mix: Annotated[Doubles, MAX_MOVES]
    """How it plays when it plays at random."""
    selection: LevelSelection
    predictors: PredictorSet
    tactics: Annotated[list[GeneralTactic], MAX_TACTICS]


class GeneralState(Record):
    schedule: ScheduleState
    belief: Belief
    scores: LevelScores
    wandered: Annotated[Floats, MAX_ROWS, MAX_MOVES]
    predictions: Predictions


@kernel
def general_step(match: MatchState, settings: GeneralSettings, state: GeneralState) -> int:
    predict(match, settings.predictors, state.predictions)
    switch_tactic(match, settings.schedule, state.schedule)
    for index in range(settings.schedule.n_tactics):
        state.schedule.picks[index] = _pick(match, settings, settings.tactics[index], state)
    move = int(state.schedule.picks[state.schedule.active])
    if plays_at_random(match, settings.schedule, state.schedule) or move == NO_PICK:
        return weighted(match, settings.random_mix[: match.moves])
    return move


@kernel
def _pick(match: MatchState, settings: GeneralSettings, tactic: GeneralTactic, state: GeneralState) -> int:
    if tactic.style == SCRIPT:
        return int(tactic.script.moves[match.played % tactic.script.length])
    if tactic.style == ODDS:
        return _from_odds(match, tactic.odds, state)
    if tactic.style == ANSWER:
        return answer(match, tactic.answer, state.predictions, state.belief)
    return select_level(match, settings.selection, state.scores, state.predictions)


@kernel
def _from_odds(match: MatchState, table: ContextOdds, state: GeneralState) -> int:
    context = context_number(match, state.predictions.history, table.their_moves, table.my_moves)
    if table.by_outcome:
        context = context * 3 + match.last_outcome + 1
    row, odds = (context * table.clock + match.played % table.clock) % MAX_ROWS, state.belief.values[: match.moves]
    for move in range(match.moves):
        if table.drift:
            wandered = state.wandered[row, move] + table.drift * (2 * uniform(match) - 1)
            state.wandered[row, move] = min(max(wandered, -2.0), 2.0)
        odds[move] = math.exp(table.log_odds[row, move] + state.wandered[row, move])
    return (weighted(match, odds) + (0, match.my_last, match.their_last)[table.anchor]) % match.moves
