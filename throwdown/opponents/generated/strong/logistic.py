"""Logistic models of each side's next move, refitted every round by gradient steps on the latest and past rounds."""

import math
from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Floats, Record
from throwdown.engine.chance import below
from throwdown.game.referee import MatchState
from throwdown.opponents.generated.strong.evasion import Evasion, EvasionState, evade
from throwdown.opponents.generated.strong.examples import KEPT, Examples, Label, anchor_of, label_of, note_example
from throwdown.opponents.generated.strong.pooling import Pooling, PoolingState, correlate, pooled_move
from throwdown.predictors.guesses import MOVE_X, MOVE_Y

MAX_LOGISTIC_MODELS = 6
MAX_TERMS = 16


class LogisticModel(Record):
    label: Label
    n_terms: int
    terms: Annotated[Bytes, MAX_TERMS, 3]
    """Each term has a weight for every combination of three features, which need not differ."""
    learning_rate: float


class LogisticSettings(Record):
    window: int
    replays: int
    """Each round it also trains on this many rounds of the window, at random."""
    models: Annotated[list[LogisticModel], MAX_LOGISTIC_MODELS]
    pooling: Pooling
    evasion: Evasion


class LogisticFit(Record):
    rows: Annotated[Bytes, MAX_TERMS]
    chances: Annotated[Floats, 3]
    """The rows and the forecast for the example that it last looked at."""
    weights: Annotated[Floats, MAX_TERMS, 27, 3]


class LogisticState(Record):
    fits: Annotated[list[LogisticFit], MAX_LOGISTIC_MODELS]
    pooling: PoolingState
    evasion: EvasionState
    examples: Examples


@kernel
def logistic_step(match: MatchState, settings: LogisticSettings, state: LogisticState) -> int:
    if match.played > 0:
        correlate(match, settings.pooling, state.pooling)
        note_example(match, state.examples)
    for index in range(settings.pooling.n_models):
        model, fit = settings.models[index], state.fits[index]
        if match.played > 0:
            _descend(model, fit, label_of(state.examples, model.label, match.played - 1))
            for _ in range(settings.replays):
                played = match.played - 1 - below(match, min(match.played, settings.window))
                _forecast(model, fit, state.examples.features[played % KEPT])
                _descend(model, fit, label_of(state.examples, model.label, played))
        _forecast(model, fit, state.examples.features[match.played % KEPT])
        x, y, anchor = 0.0, 0.0, anchor_of(state.examples, model.label, match.played)
        for label in range(3):
            move = (label + anchor) % 3
            x, y = x + fit.chances[label] * MOVE_X[move], y + fit.chances[label] * MOVE_Y[move]
        state.pooling.x[index], state.pooling.y[index] = x, y
    return evade(match, settings.evasion, state.evasion, pooled_move(match, settings.pooling, state.pooling))


@kernel
def _forecast(model: LogisticModel, fit: LogisticFit, features: Bytes) -> None:
    second = third = 0.0
    for term in range(model.n_terms):
        row = 9 * features[model.terms[term, 0]] + 3 * features[model.terms[term, 1]] + features[model.terms[term, 2]]
        fit.rows[term] = row
        second += fit.weights[term, row, 1] - fit.weights[term, row, 0]
        third += fit.weights[term, row, 2] - fit.weights[term, row, 0]
    second, third = math.exp(min(max(second, -30.0), 30.0)), math.exp(min(max(third, -30.0), 30.0))
    total = 1 + second + third
    fit.chances[0], fit.chances[1], fit.chances[2] = 1 / total, second / total, third / total


@kernel
def _descend(model: LogisticModel, fit: LogisticFit, came: int) -> None:
    for label in range(3):
        step = model.learning_rate * ((label == came) - fit.chances[label])
        for term in range(model.n_terms):
            fit.weights[term, fit.rows[term], label] += step
