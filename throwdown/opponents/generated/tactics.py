"""How a generated bot plays."""

import math
from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Floats, Record
from throwdown.engine.chance import uniform, weighted
from throwdown.game.referee import MAX_MOVES, MatchState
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
from throwdown.opponents.meta_selection import ABSTAIN, MetaSelection, SelectionScores, favourite, select_move
from throwdown.opponents.responses import counter, plain_moves, random_move
from throwdown.predictors.guesses import Guesses, favour, update_guesses
from throwdown.predictors.plan import GuessPlan
from throwdown.predictors.symbols import NO_ANCHOR

MAX_ROWS, ODDS_CELLS = 243, 2048


class OddsTable(Record):
    """Odds for each context of one of the plan's tables, counted from that table's anchor."""

    table: int
    drift: float
    """How fast each row's log odds wander."""
    rows: int
    log_odds: Annotated[Floats, ODDS_CELLS]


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
    counters: int
    """How many times it then replaces the move with its counter."""


class Tactic(Record):
    style: int
    script: Script
    odds: OddsTable
    blend: Blend


class GeneratedSettings(Record):
    knows_equilibrium: bool
    """Whether that is how it plays at random."""
    schedule: TacticSchedule
    tactics: Annotated[list[Tactic], MAX_TACTICS]
    selection: MetaSelection
    habit: Habit
    plan: GuessPlan


class GeneratedState(Record):
    schedule: ScheduleState
    odds: Annotated[Doubles, MAX_MOVES]
    leanings: Annotated[Doubles, MAX_MOVES]
    wandered: Annotated[Floats, ODDS_CELLS]
    habit: HabitMemory
    scores: SelectionScores
    guesses: Guesses


@kernel
def generated_step(match: MatchState, settings: GeneratedSettings, state: GeneratedState) -> int:
    if settings.plan.n_sources:
        update_guesses(settings.plan, state.guesses, match)
    switch_tactic(match, settings.schedule, state.schedule)
    for index in range(settings.schedule.n_tactics):
        move = _pick(match, settings, settings.tactics[index], state)
        state.schedule.picks[index] = move if 0 <= move < match.moves else _at_random(match, settings)
    kind = choose_kind(match, settings.habit, state.habit) if match.has_dynamite else 0
    if kind:
        return 2 + kind
    if plays_at_random(match, settings.schedule, state.schedule):
        return _at_random(match, settings)
    return int(state.schedule.picks[state.schedule.active])


@kernel
def _at_random(match: MatchState, settings: GeneratedSettings) -> int:
    return weighted(match, match.safe_mix[: match.moves]) if settings.knows_equilibrium else random_move(match)


@kernel
def _pick(match: MatchState, settings: GeneratedSettings, tactic: Tactic, state: GeneratedState) -> int:
    if tactic.style == SCRIPT:
        return int(tactic.script.moves[match.played % tactic.script.length])
    if tactic.style == ODDS:
        return _from_odds(match, tactic.odds, state)
    if tactic.style == ANSWER:
        return _from_blend(match, tactic.blend, state)
    return select_move(settings.selection, state.scores, state.guesses, match)


@kernel
def _from_odds(match: MatchState, odds: OddsTable, state: GeneratedState) -> int:
    table, moves = state.guesses.tables.states[odds.table], plain_moves(match)
    for move in range(moves):
        cell = table.context % odds.rows * moves + move
        if odds.drift:
            state.wandered[cell] = min(max(state.wandered[cell] + odds.drift * (2 * uniform(match) - 1), -2.0), 2.0)
        state.odds[move] = math.exp(odds.log_odds[cell] + state.wandered[cell])
    return (weighted(match, state.odds[:moves]) + table.anchor % NO_ANCHOR) % moves


@kernel
def _from_blend(match: MatchState, blend: Blend, state: GeneratedState) -> int:
    game = state.guesses.past.game
    leanings, values = state.leanings[: game.n_moves], state.odds[: game.n_moves]
    _blend_guesses(match, blend, state.guesses, leanings, values)
    if _squared_length(leanings) <= blend.threshold**2 + 1e-9:
        return ABSTAIN
    for move in range(game.n_moves):
        values[move] = 0 if blend.weighs_payoffs else leanings[move]
        # What its counter would get, on the scale of a leaning.
        for other in range(game.n_moves * blend.weighs_payoffs):
            values[move] += game.worths[0, move, other] * leanings[other] / 3**0.5
    if blend.temperature:
        for move in range(game.n_moves):
            values[move] = math.exp(min(values[move] / blend.temperature, 500.0))
    move = weighted(match, values) if blend.temperature else favourite(match, values)
    for _ in range(blend.counters * (move != ABSTAIN)):
        move = counter(match, move)
    return move


@kernel
def _blend_guesses(match: MatchState, blend: Blend, guesses: Guesses, leanings: Doubles, room: Doubles) -> None:
    for move in range(len(leanings)):
        leanings[move] = 0
    for guess in range(blend.first, blend.first + blend.count):
        for move in range(len(room)):
            room[move] = favour(guesses, guess, move, match)
        if not blend.takes_surest or _squared_length(room) > _squared_length(leanings) + 1e-6:
            for move in range(len(room)):
                leanings[move] = room[move] if blend.takes_surest else leanings[move] + room[move] / blend.count


@kernel
def _squared_length(leanings: Doubles) -> float:
    total = 0.0
    for leaning in leanings:
        total += leaning * leaning
    return total * (len(leanings) - 1) / len(leanings)
