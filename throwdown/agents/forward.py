"""The network's forward pass at play time. training/networks/built_in.py is the same network in torch."""

import math
from typing import Annotated

import numpy as np

from throwdown.agents.mixes import make_legal_mix, normalise
from throwdown.agents.observation import GAIN_SCALE, PRIOR_SCALE, TABLE_FEATURES, Layout
from throwdown.compiled.jit import compiled_as, kernel, vector_kernel
from throwdown.compiled.records import Doubles, Floats, Record
from throwdown.game.referee import MAX_MOVES, MatchState
from throwdown.predictors.guesses import MOVE_X, MOVE_Y
from throwdown.predictors.plan import MAX_VOTES

MAX_FEATURES = 4800
MAX_WIDTH = 384
MAX_WEIGHTS = 2_000_000
FEED_FORWARD, GRU, LSTM = range(3)

# The head's outputs: a logit for each of my moves and of theirs, the value, then the response head's own.
# Each set of logits has room for `logit_count` moves; the response head's games never have more than five.
SHARPNESS, GATES = 11, 12
# For any table, it has no logits, and those places hold these.
TABLE_SHARPNESS, TABLE_PRIORS, TABLE_GATES, TABLE_VALUE = 0, 1, 4, 3
TABLE_GATE_SCALE = 0.4
SHARPNESS_AT_ZERO = 8.0
SHARPNESS_RANGE = 3.0
GATE_SCALE = 0.2


class Layer(Record):
    """Its place among the weights: a matrix of `outputs` rows, then as many biases."""

    first: int
    inputs: int
    outputs: int


class CompiledNetwork(Record):
    core: int
    responds: bool
    value: int
    """Its place among the head's outputs."""
    encoder: Layer
    core_input: Layer
    core_hidden: Layer
    head: Layer
    weights: Annotated[Floats, MAX_WEIGHTS]


class Activations(Record):
    features: Annotated[Floats, MAX_FEATURES]
    trunk: Annotated[Floats, 2 * MAX_WIDTH]
    """What the head reads: the encoder's output, then the core's, which is also its hidden state."""
    cell: Annotated[Floats, MAX_WIDTH]
    from_input: Annotated[Floats, 4 * MAX_WIDTH]
    from_hidden: Annotated[Floats, 4 * MAX_WIDTH]
    outputs: Annotated[Floats, GATES + MAX_VOTES]
    mix: Annotated[Doubles, MAX_MOVES]
    forecast: Annotated[Doubles, MAX_MOVES]


@kernel
def logit_count(moves: int) -> int:
    """Where the forecast starts among the head's outputs. The value is at twice this."""
    return max(moves, 5)


@kernel
def forward(network: CompiledNetwork, layout: Layout, match: MatchState, activations: Activations) -> None:
    """From `features` to the mixed strategy and the forecast of the opponent's move."""
    features, trunk = activations.features[layout.first_input :], activations.trunk[: network.head.inputs]
    encoded, hidden = trunk[: network.encoder.outputs], trunk[network.encoder.outputs :]
    _apply(network, network.encoder, features, encoded)
    for unit in range(len(encoded)):
        encoded[unit] = max(encoded[unit], np.float32(0))
    _apply(network, network.core_input, encoded if len(encoded) else features, activations.from_input[:])
    _run_core(network, activations, hidden)
    _apply(network, network.head, trunk, activations.outputs[:])

    mix, forecast = activations.mix[: match.moves], activations.forecast[: match.their_moves]
    if network.responds and layout.any_table:
        _respond_in_any_table(layout, activations, mix, forecast)
    else:
        flip = int(activations.features[layout.table + TABLE_FEATURES - 1]) if layout.table else 0
        for move in range(match.moves):
            mix[move] = activations.outputs[move ^ flip]
        for move in range(match.their_moves):
            forecast[move] = activations.outputs[logit_count(layout.moves) + (move ^ flip)]
        if network.responds:
            _respond(layout, activations, mix, forecast)
        else:
            normalise(forecast, True)
    make_legal_mix(mix, True, match)


@kernel
def _run_core(network: CompiledNetwork, activations: Activations, hidden: Floats) -> None:
    size, x, h = len(hidden), activations.from_input, activations.from_hidden
    if network.core != FEED_FORWARD:
        _apply(network, network.core_hidden, hidden, h[:])
    for unit in range(size):
        second, third, fourth = unit + size, unit + 2 * size, unit + 3 * size
        if network.core == GRU:
            reset, keep = _sigmoid(x[unit] + h[unit]), _sigmoid(x[second] + h[second])
            hidden[unit] = keep * hidden[unit] + (1 - keep) * _tanh(x[third] + reset * h[third])
        elif network.core == LSTM:
            admit, keep = _sigmoid(x[unit] + h[unit]), _sigmoid(x[second] + h[second])
            activations.cell[unit] = keep * activations.cell[unit] + admit * _tanh(x[third] + h[third])
            hidden[unit] = _sigmoid(x[fourth] + h[fourth]) * _tanh(activations.cell[unit])
        else:
            hidden[unit] = _tanh(x[unit])


@kernel
def _respond(layout: Layout, activations: Activations, logits: Doubles, forecast: Doubles) -> None:
    """Forecast with a gated sum of the votes, and lean toward the moves that pay against the forecast."""
    features, outputs, moves = activations.features, activations.outputs, len(logits)
    x, y = 0.0, 0.0
    for vote in range(layout.n_votes):
        x += float(outputs[GATES + vote] * features[layout.vote_x + vote])
        y += float(outputs[GATES + vote] * features[layout.vote_y + vote])
    for move in range(3):
        forecast[move] += GATE_SCALE * (x * MOVE_X[move] + y * MOVE_Y[move])
    if layout.has_dynamite:
        for move in range(moves):
            forecast[move] += features[layout.their_prior + move] / PRIOR_SCALE
            logits[move] += features[layout.prior + move] / PRIOR_SCALE
    normalise(forecast, True)

    sharpness = _sharpness(outputs[SHARPNESS])
    for mine in range(moves):
        if layout.has_dynamite:
            for theirs in range(moves):
                logits[mine] += sharpness * forecast[theirs] * features[layout.gain + 5 * mine + theirs] / GAIN_SCALE
        else:
            logits[mine] += sharpness * (forecast[(mine + 2) % 3] - forecast[(mine + 1) % 3])
    for _ in range(int(features[layout.frame + 1] + 2 * features[layout.frame + 2])):
        logits[0], logits[1], logits[2] = logits[2], logits[0], logits[1]
        forecast[0], forecast[1], forecast[2] = forecast[2], forecast[0], forecast[1]


@vector_kernel
def _respond_in_any_table(layout: Layout, activations: Activations, logits: Doubles, forecast: Doubles) -> None:
    """As `_respond`, with nothing that hangs on the moves' number or order."""
    features, outputs, gates = activations.features, activations.outputs, activations.outputs[TABLE_GATES:]
    for move in range(len(forecast)):
        leanings, total = features[layout.votes + move * layout.n_votes :], np.float32(0)
        for vote in range(layout.n_votes):
            total += gates[vote] * leanings[vote]
        prior = 2 * _sigmoid(outputs[TABLE_PRIORS]) * features[layout.their_prior + move] / PRIOR_SCALE
        forecast[move] = TABLE_GATE_SCALE * float(total) + prior
    normalise(forecast, True)
    sharpness, caution = _sharpness(outputs[TABLE_SHARPNESS]), 2 * _sigmoid(outputs[TABLE_PRIORS + 1])
    for mine in range(len(logits)):
        gains, worth = features[layout.gain + layout.moves * mine :], 0.0
        for theirs in range(len(forecast)):
            worth += forecast[theirs] * gains[theirs]
        logits[mine] = sharpness * worth / GAIN_SCALE + caution * features[layout.prior + mine] / PRIOR_SCALE


@kernel
def _sharpness(output: float) -> float:
    return SHARPNESS_AT_ZERO * math.exp(SHARPNESS_RANGE * _tanh(output / SHARPNESS_RANGE))


@kernel
def _apply(network: CompiledNetwork, layer: Layer, inputs: Floats, outputs: Floats) -> None:
    biases = layer.first + layer.inputs * layer.outputs
    _affine(
        network.weights[layer.first : biases],
        network.weights[biases:],
        inputs[: layer.inputs],
        outputs[: layer.outputs],
    )


def _affine_loops(matrix: Floats, biases: Floats, inputs: Floats, outputs: Floats) -> None:
    # Four rows at a time share each load of the input; the last is repeated to fill out its four.
    width, last = len(inputs), len(outputs) - 1
    for top in range(0, len(outputs), 4):
        rows = top, min(top + 1, last), min(top + 2, last), min(top + 3, last)
        first, second = matrix[rows[0] * width :], matrix[rows[1] * width :]
        third, fourth = matrix[rows[2] * width :], matrix[rows[3] * width :]
        a, b, c, d = biases[rows[0]], biases[rows[1]], biases[rows[2]], biases[rows[3]]
        for column in range(width):
            value = inputs[column]
            a, b = a + first[column] * value, b + second[column] * value
            c, d = c + third[column] * value, d + fourth[column] * value
        outputs[rows[0]], outputs[rows[1]], outputs[rows[2]], outputs[rows[3]] = a, b, c, d


@compiled_as(_affine_loops)
def _affine(matrix: Floats, biases: Floats, inputs: Floats, outputs: Floats) -> None:
    outputs[:] = matrix.reshape(len(outputs), len(inputs)) @ inputs + biases[: len(outputs)]


@kernel
def _sigmoid(value: float) -> float:
    return 1 / (1 + math.exp(min(-float(value), 50.0)))


@kernel
def _tanh(value: float) -> float:
    return 2 * _sigmoid(2 * value) - 1
