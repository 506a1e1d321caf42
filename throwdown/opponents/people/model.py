"""The model of a person: a small network that weighs counts of the match so far, and gives each move its chance.

It sees the match from the person's seat, so `m` in its predictors is the person's own move.
`scripts/fit_people.py` fits it, and has the same network in torch.
"""

import math
from typing import Annotated

import numpy as np

from throwdown.compiled.jit import kernel, vector_kernel
from throwdown.compiled.records import Doubles, Floats, Record
from throwdown.engine.chance import below, weighted
from throwdown.game.referee import MatchState
from throwdown.predictors.guesses import MOVE_X, MOVE_Y, Guesses, rotate, update_guesses
from throwdown.predictors.plan import MY_LAGS, THEIR_LAGS, GuessPlan

_OUTCOME, _STEP = "m1-t1", "m1-m2"
_TABLES = (
    *(f"m{after}" for after in ("", " after m1", " after m1,m2", " after m1,t1", " after m1,m2,m3")),
    *("m-t1", "m-m1", "m-m2", "t", "t-m1", "t-t1", f"t-t1 after {_OUTCOME}"),
    *(f"m-m1 after {each}" for each in (_OUTCOME, _STEP, f"{_OUTCOME},{_STEP}", f"{_STEP},m2-m3", f"{_OUTCOME},m2-t2")),
)
PREDICTORS = (
    *(f"share {table} decay {decay}" for table in _TABLES for decay in (0.8, 0.97)),
    *(f"share {table} decay 0.9 rewarded" for table in ("m", "m-m1", "m-t1", "m after m1,t1")),
    *(f"share m similar {search}" for search in ("mine 0.7 within 300", "both 0.7 within 300", "both 0.5 within 30")),
)
GUESSES, LAGS, TRAITS, HIDDEN = len(PREDICTORS), 5, 4, 64
MAX_PERSONS = 512
# Where each part of the features starts: the guesses' x, their y and their length, the last moves, and the rest.
LAST_MOVES = 3 * GUESSES
STANDING = LAST_MOVES + 6 * LAGS
FEATURES = STANDING + 5


class PersonNetwork(Record):
    plan: GuessPlan
    encoder_weight: Annotated[Floats, HIDDEN, FEATURES + TRAITS]
    encoder_bias: Annotated[Floats, HIDDEN]
    head_weight: Annotated[Floats, GUESSES + 3, HIDDEN]
    """A gate for each guess, then a logit for each move."""
    head_bias: Annotated[Floats, GUESSES + 3]
    n_persons: int
    traits: Annotated[Floats, MAX_PERSONS, TRAITS]
    """What sets each person apart. A match draws one of them."""


class PersonState(Record):
    inputs: Annotated[Floats, FEATURES + TRAITS]
    hidden: Annotated[Floats, HIDDEN]
    outputs: Annotated[Floats, GUESSES + 3]
    odds: Annotated[Doubles, 3]
    """Of each move, counted from the person's last."""
    guesses: Guesses


@kernel
def person_step(match: MatchState, network: PersonNetwork, state: PersonState) -> int:
    if match.played == 0:
        person = below(match, network.n_persons)
        for trait in range(TRAITS):
            state.inputs[FEATURES + trait] = network.traits[person, trait]
    last = observe_as_person(network.plan, state.guesses, match, state.inputs[:])
    _affine(network.encoder_weight[:], network.encoder_bias[:], state.inputs[:], state.hidden[:])
    for unit in range(HIDDEN):
        state.hidden[unit] = max(state.hidden[unit], np.float32(0))
    _affine(network.head_weight[:], network.head_bias[:], state.hidden[:], state.outputs[:])
    x, y = 0.0, 0.0
    for guess in range(GUESSES):
        x, y = x + state.outputs[guess] * state.inputs[guess], y + state.outputs[guess] * state.inputs[GUESSES + guess]
    for step in range(3):
        state.odds[step] = math.exp(state.outputs[GUESSES + step] + x * MOVE_X[step] + y * MOVE_Y[step])
    return (last + weighted(match, state.odds)) % 3


@kernel
def observe_as_person(plan: GuessPlan, guesses: Guesses, match: MatchState, features: Floats) -> int:
    """Write the features, with moves counted from the person's last, which it returns. Call it once a round."""
    update_guesses(plan, guesses, match)
    symbols = guesses.past.symbols
    last = int(symbols[MY_LAGS])
    for guess in range(GUESSES):
        x, y = rotate(guesses.x[guess], guesses.y[guess], (3 - last) % 3)
        features[guess], features[GUESSES + guess], features[2 * GUESSES + guess] = x, y, x * x + y * y
    for move in range(3):
        for lag in range(LAGS):
            for side, lags in enumerate((MY_LAGS, THEIR_LAGS)):
                thrown = lag < match.played and symbols[lags + lag] == (last + move) % 3
                features[LAST_MOVES + 6 * lag + 3 * side + move] = thrown
        features[STANDING + move] = move == last
    lead = match.my_wins - match.their_wins
    # Both level off, because matches run on long after the recordings' 300 rounds.
    features[STANDING + 3], features[STANDING + 4] = match.played / (match.played + 30), lead / (abs(lead) + 20)
    return last


@vector_kernel
def _affine(matrix: Floats, biases: Floats, inputs: Floats, outputs: Floats) -> None:
    for row in range(len(outputs)):
        total = biases[row]
        for column in range(len(inputs)):
            total += matrix[row, column] * inputs[column]
        outputs[row] = total
