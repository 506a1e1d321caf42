"""Choosing at random among a hundred or more strategies: each predictor's move, under three rotations."""

import math
from statistics import NormalDist
from typing import Annotated

import numpy as np

from throwdown.compiled.jit import kernel, vector_kernel
from throwdown.compiled.records import Bytes, Floats, Record
from throwdown.engine.chance import below, random_classic
from throwdown.game.referee import MatchState
from throwdown.opponents.generated.strong.evasion import Evasion, EvasionState, evade
from throwdown.opponents.meta_selection import ABSTAIN, likeliest
from throwdown.predictors.guesses import Guesses, update_guesses
from throwdown.predictors.plan import GuessPlan

MAX_PREDICTORS = 96
LONGEST_SHORTLIST = 8
# Normal deviates in a random order. A run of them from a random start costs far less than drawing each.
_QUANTILES = np.array([NormalDist().inv_cdf((rank + 0.5) / 2048) for rank in range(2048)], np.float32)
NORMALS = np.random.default_rng(0).permutation(_QUANTILES)
ONE, THIRD, LEAST = np.float32(1), np.float32(1 / 3), np.float32(1e-6)


class SamplingSettings(Record):
    decays: Annotated[Floats, MAX_PREDICTORS]
    """How much of its record each predictor keeps each round."""
    step: float
    """What a round adds to a record. The more, the less a sample strays from it."""
    shortlist: int
    floor: float
    """A place on the shortlist that no strategy earns by scoring this much holds a random move."""
    evasion: Evasion
    plan: GuessPlan


class SamplingState(Record):
    picks: Annotated[Bytes, MAX_PREDICTORS]
    gaps: Annotated[Floats, 3, MAX_PREDICTORS]
    """Fading counts of how many steps ahead of each predictor's pick the opponent's move was."""
    samples: Annotated[Floats, 3, MAX_PREDICTORS]
    best_values: Annotated[Floats, LONGEST_SHORTLIST]
    best_moves: Annotated[Bytes, LONGEST_SHORTLIST]
    evasion: EvasionState
    guesses: Guesses


@kernel
def thompson_step(match: MatchState, settings: SamplingSettings, state: SamplingState) -> int:
    """Draws each predictor's chances from its Dirichlet posterior, and plays the strategy that is best in the draw."""
    count = _update_records(match, settings, state)
    for gap in range(3):
        normals = NORMALS[below(match, len(NORMALS) - count) :]
        sample_gammas(state.gaps[gap][:count], normals, state.samples[gap])
    move, highest = random_classic(match), 0.0
    for index in range(count):
        total = state.samples[0, index] + state.samples[1, index] + state.samples[2, index]
        for rotation in range(3):
            edge = _edge(state.samples, index, rotation)
            if edge > highest * total and state.picks[index] != ABSTAIN:
                move, highest = (state.picks[index] + rotation) % 3, edge / total
    return evade(match, settings.evasion, state.evasion, int(move))


@kernel
def shortlist_step(match: MatchState, settings: SamplingSettings, state: SamplingState) -> int:
    """Plays any one of the few strategies that have paid best."""
    count, length = _update_records(match, settings, state), settings.shortlist
    for place in range(length):
        state.best_values[place], state.best_moves[place] = settings.floor, ABSTAIN
    for index in range(count):
        # A longer record spreads wider by chance alone, and this evens that out.
        scale = math.sqrt(1 - settings.decays[index] ** 2)
        for rotation in range(3):
            value = scale * _edge(state.gaps, index, rotation)
            if value > state.best_values[length - 1] and state.picks[index] != ABSTAIN:
                _shortlist(state, length, value, (state.picks[index] + rotation) % 3)
    move = int(state.best_moves[below(match, length)])
    return evade(match, settings.evasion, state.evasion, random_classic(match) if move == ABSTAIN else move)


@vector_kernel
def sample_gammas(counts: Floats, normals: Floats, samples: Floats) -> None:
    """A gamma variate of shape 1 + each count, by Wilson and Hilferty's approximation."""
    for index in range(len(counts)):
        shape = counts[index] + ONE
        spread = THIRD / np.sqrt(shape)
        root = max(ONE - spread * spread + spread * normals[index], LEAST)
        samples[index] = shape * root * root * root


@kernel
def _update_records(match: MatchState, settings: SamplingSettings, state: SamplingState) -> int:
    """Score the last picks and make the next. Gives the number of predictors."""
    update_guesses(settings.plan, state.guesses, match)
    count = int(settings.plan.n_guesses)
    for index in range(count):
        if match.played > 0 and state.picks[index] != ABSTAIN:
            for gap in range(3):
                # The small constant keeps a fading count from becoming subnormal, which is slow.
                state.gaps[gap, index] = state.gaps[gap, index] * settings.decays[index] + LEAST
            state.gaps[(match.their_last - state.picks[index]) % 3, index] += settings.step
        state.picks[index] = likeliest(match, state.guesses.x[index], state.guesses.y[index])
    return count


@kernel
def _edge(gaps: Floats, index: int, rotation: int) -> float:
    """Wins less losses for the move that is `rotation` steps ahead of a predictor's pick."""
    return gaps[(rotation + 2) % 3, index] - gaps[(rotation + 1) % 3, index]


@kernel
def _shortlist(state: SamplingState, length: int, value: float, move: int) -> None:
    place = length - 1
    while place > 0 and state.best_values[place - 1] < value:
        state.best_values[place], state.best_moves[place] = state.best_values[place - 1], state.best_moves[place - 1]
        place -= 1
    state.best_values[place], state.best_moves[place] = value, move
