"""How a generated bot plays: a few tactics, a way of moving between them, and some noise."""

import math
from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Doubles, Floats, Record
from throwdown.engine.chance import below, random_classic, uniform, weighted
from throwdown.game.referee import MatchState
from throwdown.opponents.council import Council, Minutes, deliberate, likeliest
from throwdown.opponents.generated.dynamite import Habit, HabitMemory, choose_kind
from throwdown.predictors.guesses import MOVE_X, MOVE_Y, Guesses, update_guesses
from throwdown.predictors.plan import GuessPlan

MAX_TACTICS = 4
MAX_SCRIPT = 1024
MAX_ROWS = 243

SCRIPT, TABLE, BLEND, COUNCIL = range(4)
# Ways of moving between tactics.
STAY, IN_TURN, AT_RANDOM, WHEN_LOSING, BEST_SO_FAR = range(5)


class Script(Record):
    length: int
    moves: Annotated[Bytes, MAX_SCRIPT]


class Chart(Record):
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


class Tactic(Record):
    style: int
    script: Script
    chart: Chart
    blend: Blend


class Recipe(Record):
    n_tactics: int
    switching: int
    spell: int
    """The rounds between changes of tactic, or looks at the score."""
    noise: float
    random_opening: int
    bails_at: float
    """It plays at random while this far behind; 0 for never."""
    bails_for_good: bool
    tactics: Annotated[list[Tactic], MAX_TACTICS]
    council: Council
    habit: Habit
    plan: GuessPlan


class Progress(Record):
    active: int
    bailed: bool
    lead_before: float
    picks: Annotated[Bytes, MAX_TACTICS]
    earnings: Annotated[Doubles, MAX_TACTICS]
    odds: Annotated[Doubles, 3]
    wandered: Annotated[Floats, MAX_ROWS, 3]
    habit: HabitMemory
    minutes: Minutes
    guesses: Guesses


@kernel
def generated_step(match: MatchState, recipe: Recipe, progress: Progress) -> int:
    if recipe.plan.n_sources:
        update_guesses(recipe.plan, progress.guesses, match)
    _switch(match, recipe, progress)
    for index in range(recipe.n_tactics):
        progress.picks[index] = _pick(match, recipe, recipe.tactics[index], progress)
    kind = choose_kind(match, recipe.habit, progress.habit) if match.has_dynamite else 0
    if kind:
        return 2 + kind
    behind = recipe.bails_at > 0 and match.their_score - match.my_score >= recipe.bails_at
    progress.bailed = behind or (progress.bailed and recipe.bails_for_good)
    if progress.bailed or match.played < recipe.random_opening or uniform(match) < recipe.noise:
        return random_classic(match)
    return int(progress.picks[progress.active])


@kernel
def _switch(match: MatchState, recipe: Recipe, progress: Progress) -> None:
    if recipe.switching == BEST_SO_FAR and 0 <= match.their_last < 3:
        for index in range(recipe.n_tactics):
            payoff = (progress.picks[index] - match.their_last + 1) % 3 - 1
            progress.earnings[index] += payoff - progress.earnings[index] / recipe.spell
        for index in range(recipe.n_tactics):
            if progress.earnings[index] > progress.earnings[progress.active]:
                progress.active = index
    elif recipe.switching == AT_RANDOM:
        if uniform(match) * recipe.spell < 1:
            progress.active = below(match, recipe.n_tactics)
    elif recipe.switching != STAY and match.played > 0 and match.played % recipe.spell == 0:
        lead = match.my_score - match.their_score
        if recipe.switching == IN_TURN or lead < progress.lead_before:
            progress.active = (progress.active + 1) % recipe.n_tactics
        progress.lead_before = lead


@kernel
def _pick(match: MatchState, recipe: Recipe, tactic: Tactic, progress: Progress) -> int:
    if tactic.style == SCRIPT:
        return int(tactic.script.moves[match.played % tactic.script.length])
    if tactic.style == TABLE:
        return _from_chart(match, recipe.plan, tactic.chart, progress)
    if tactic.style == BLEND:
        return _from_blend(match, tactic.blend, progress)
    return deliberate(recipe.council, progress.minutes, progress.guesses, match)


@kernel
def _from_chart(match: MatchState, plan: GuessPlan, chart: Chart, progress: Progress) -> int:
    row = progress.guesses.open_slot[chart.table] - plan.tables[chart.table].first_slot
    for move in range(3):
        if chart.drift:
            wandered = progress.wandered[row, move] + chart.drift * (2 * uniform(match) - 1)
            progress.wandered[row, move] = min(max(wandered, -2.0), 2.0)
        progress.odds[move] = math.exp(chart.log_odds[row, move] + progress.wandered[row, move])
    return (weighted(match, progress.odds) + progress.guesses.open_anchor[chart.table]) % 3


@kernel
def _from_blend(match: MatchState, blend: Blend, progress: Progress) -> int:
    x, y = 0.0, 0.0
    for index in range(blend.first, blend.first + blend.count):
        guess_x, guess_y = progress.guesses.x[index], progress.guesses.y[index]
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
        progress.odds[move] = math.exp((x * MOVE_X[move] + y * MOVE_Y[move]) / blend.temperature)
    return (weighted(match, progress.odds) + blend.rotation) % 3
