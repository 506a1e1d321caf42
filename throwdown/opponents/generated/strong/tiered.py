"""Two tiers of selectors, each with a scoring rule of its own. It draws no lots, unless nothing has paid."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Floats, Record
from throwdown.engine.chance import random_classic
from throwdown.game.referee import MatchState
from throwdown.opponents.generated.strong.evasion import Evasion, EvasionState, evade
from throwdown.opponents.meta_selection import ABSTAIN, likeliest
from throwdown.predictors.guesses import Guesses, update_guesses
from throwdown.predictors.plan import GuessPlan
from throwdown.predictors.symbols import TINY

MAX_PREDICTORS = 64
MAX_SELECTORS = 16
LONGEST_WINDOW = 255
LOSS, NO_PICK = 2, 3


class ScoringSelector(Record):
    """Scores a run of members under three rotations, and follows the best."""

    first: int
    count: int
    window: int
    """Only this many rounds count; 0 for all."""
    kept: Annotated[Floats, 4]
    gains: Annotated[Floats, 4]
    """After a draw, a win, a loss and no pick: the share of a score that is kept, and what is added to it."""
    floor: float
    """It abstains unless the best score is above this."""


class TieredSettings(Record):
    n_selectors: int
    selectors: Annotated[list[ScoringSelector], MAX_SELECTORS]
    top: ScoringSelector
    """Its members are the other selectors."""
    evasion: Evasion
    plan: GuessPlan


class Tier(Record):
    picks: Annotated[Bytes, MAX_PREDICTORS]
    outcomes: Annotated[Bytes, LONGEST_WINDOW + 1, 3, MAX_PREDICTORS]
    """A ring of rounds, by rotation and member."""
    scores: Annotated[Floats, MAX_SELECTORS, 3, MAX_PREDICTORS]


class TieredState(Record):
    predictors: Tier
    selectors: Tier
    evasion: EvasionState
    guesses: Guesses


@kernel
def tiered_step(match: MatchState, settings: TieredSettings, state: TieredState) -> int:
    update_guesses(settings.plan, state.guesses, match)
    _note_outcomes(state.predictors, settings.plan.n_guesses, match)
    _note_outcomes(state.selectors, settings.n_selectors, match)
    for index in range(settings.plan.n_guesses):
        state.predictors.picks[index] = likeliest(match, state.guesses.x[index], state.guesses.y[index])
    for index in range(settings.n_selectors):
        state.selectors.picks[index] = _select(settings.selectors[index], state.predictors, index, match.played)
    move = _select(settings.top, state.selectors, 0, match.played)
    return evade(match, settings.evasion, state.evasion, random_classic(match) if move == ABSTAIN else move)


@kernel
def _note_outcomes(tier: Tier, count: int, match: MatchState) -> None:
    for member in range(count):
        picked = match.played > 0 and tier.picks[member] != ABSTAIN
        for rotation in range(3):
            outcome = (tier.picks[member] + rotation + 3 - match.their_last) % 3 if picked else NO_PICK
            tier.outcomes[match.played % (LONGEST_WINDOW + 1), rotation, member] = outcome


@kernel
def _select(selector: ScoringSelector, tier: Tier, row: int, played: int) -> int:
    """Score the last round, and give the best strategy's move."""
    latest, leaving = played % (LONGEST_WINDOW + 1), (played - selector.window) % (LONGEST_WINDOW + 1)
    move, best = ABSTAIN, selector.floor
    for rotation in (1, 2, 0):
        for member in range(selector.first, selector.first + selector.count):
            outcome = tier.outcomes[latest, rotation, member]
            score = selector.kept[outcome] * tier.scores[row, rotation, member] + selector.gains[outcome] + TINY
            if 0 < selector.window <= played:
                score -= selector.gains[tier.outcomes[leaving, rotation, member]]
            tier.scores[row, rotation, member] = score
            if score > best and tier.picks[member] != ABSTAIN:
                move, best = (tier.picks[member] + rotation) % 3, score
    return int(move)
