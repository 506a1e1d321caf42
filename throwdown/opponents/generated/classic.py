"""How a generated bot plays rock-paper-scissors and Dynamite."""

import math
from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Floats, Record
from throwdown.engine.chance import random_classic, uniform, weighted
from throwdown.game.referee import MatchState
from throwdown.opponents.generated.dynamite_habit import Habit, HabitMemory, choose_kind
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
from throwdown.opponents.meta_selection import MetaSelection, SelectionScores, likeliest, select_move
from throwdown.predictors.guesses import MOVE_X, MOVE_Y, Guesses, update_guesses
from throwdown.predictors.plan import GuessPlan

MAX_ROWS = 243


class OddsTable(Record):
    """Odds for each context of one of the plan's tables, counted from that table's anchor."""

    table: int
    drift: float
    """How fast each row's log odds wander."""
    log_odds: Annotated[Floats, MAX_ROWS, 3]


class Blend(Record):
    """Answers a run of guesses: their sum, or the surest."""

    first: int
    count: int
    takes_surest: bool
    threshold: float
    """A fainter guess than this gets a random move."""
    temperature: float
    weighs_payoffs: bool
    """Picks the move that pays best against the guess, and not the one that beats its favourite."""
    rotation: int


class ClassicTactic(Record):
    style: int
    script: Script
    odds: OddsTable
    blend: Blend


class ClassicSettings(Record):
    schedule: TacticSchedule
    tactics: Annotated[list[ClassicTactic], MAX_TACTICS]
    selection: MetaSelection
    habit: Habit
    plan: GuessPlan


class ClassicState(Record):
    schedule: ScheduleState
    odds: Annotated[Doubles, 3]
    wandered: Annotated[Floats, MAX_ROWS, 3]
    habit: HabitMemory
    scores: SelectionScores
    guesses: Guesses


@kernel
def classic_step(match: MatchState, settings: ClassicSettings, state: ClassicState) -> int:
    if settings.plan.n_sources:
        update_guesses(settings.plan, state.guesses, match)
    switch_tactic(match, settings.schedule, state.schedule)
    for index in range(settings.schedule.n_tactics):
        state.schedule.picks[index] = _pick(match, settings, settings.tactics[index], state)
    kind = choose_kind(match, settings.habit, state.habit) if match.has_dynamite else 0
    if kind:
        return 2 + kind
    if plays_at_random(match, settings.schedule, state.schedule):
        return random_classic(match)
    return int(state.schedule.picks[state.schedule.active])


@kernel
def _pick(match: MatchState, settings: ClassicSettings, tactic: ClassicTactic, state: ClassicState) -> int:
    if tactic.style == SCRIPT:
        return int(tactic.script.moves[match.played % tactic.script.length])
    if tactic.style == ODDS:
        return _from_odds(match, settings.plan, tactic.odds, state)
    if tactic.style == ANSWER:
        return _from_blend(match, tactic.blend, state)
    return select_move(settings.selection, state.scores, state.guesses, match)


@kernel
def _from_odds(match: MatchState, plan: GuessPlan, odds: OddsTable, state: ClassicState) -> int:
    row = state.guesses.open_slot[odds.table] - plan.tables[odds.table].first_slot
    for move in range(3):
        if odds.drift:
            wandered = state.wandered[row, move] + odds.drift * (2 * uniform(match) - 1)
            state.wandered[row, move] = min(max(wandered, -2.0), 2.0)
        state.odds[move] = math.exp(odds.log_odds[row, move] + state.wandered[row, move])
    return (weighted(match, state.odds) + state.guesses.open_anchor[odds.table]) % 3


@kernel
def _from_blend(match: MatchState, blend: Blend, state: ClassicState) -> int:
    x, y = 0.0, 0.0
    for index in range(blend.first, blend.first + blend.count):
        guess_x, guess_y = state.guesses.x[index], state.guesses.y[index]
        if not blend.takes_surest:
            x, y = x + guess_x / blend.count, y + guess_y / blend.count
        elif guess_x * guess_x + guess_y * guess_y > x * x + y * y + 1e-6:
            x, y = guess_x, guess_y
    if x * x + y * y <= blend.threshold**2 + 1e-9:
        return random_classic(match)
    if blend.weighs_payoffs:
        # A move's payoff is the guess turned a quarter; the counter's own third of a turn is added below.
        x, y = 0.75**0.5 * x + 0.5 * y, 0.75**0.5 * y - 0.5 * x
    if blend.temperature == 0:
        return (likeliest(match, x, y) + blend.rotation) % 3
    for move in range(3):
        state.odds[move] = math.exp((x * MOVE_X[move] + y * MOVE_Y[move]) / blend.temperature)
    return (weighted(match, state.odds) + blend.rotation) % 3
