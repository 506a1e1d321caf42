"""The policy network in torch. agents/forward.py is the same network at play time."""

import numpy as np
import torch
from torch import Tensor, nn

from throwdown.agents import forward as play
from throwdown.agents.observation import FEATURE_LIMIT, GAIN_SCALE, PRIOR_SCALE, TABLE_FEATURES, Layout
from throwdown.agents.shapes import NetworkShape
from throwdown.game.referee import outcome_of
from throwdown.predictors.guesses import MOVE_X, MOVE_Y
from throwdown.training.networks.base import MASKED, Distributions, PolicyNetwork
from throwdown.training.networks.interface import Output

# Where torch keeps the tensors that an agent file names.
RECURRENT_NAMES = {
    "core_input.weight": "weight_ih_l0",
    "core_input.bias": "bias_ih_l0",
    "core_hidden.weight": "weight_hh_l0",
    "core_hidden.bias": "bias_hh_l0",
}


class BuiltInNetwork(PolicyNetwork):
    """An encoder, a core and a head. Its state is (1 or 2, match, hidden): the hidden state, and an LSTM's cell."""

    def __init__(self, shape: NetworkShape, layout: Layout, moves: int) -> None:
        super().__init__()
        self.shape, self.moves, self.logits = shape, moves, play.logit_count(moves)
        self.inputs = slice(int(layout.first_input), int(layout.first_input + layout.inputs))
        self.flip = int(layout.table) + TABLE_FEATURES - 1 if layout.table else None
        layers = shape.layers(layout)
        self.encoder = nn.Linear(*layers["encoder"][::-1]) if shape.encoder else None
        cores = {"gru": nn.GRU, "lstm": nn.LSTM, "none": nn.Linear}
        self.core = cores[shape.core](layers["core_input"][1], shape.hidden)
        self.head = nn.Linear(*layers["head"][::-1])
        responds = shape.head == "response"
        self.response = ResponseHead(layout, moves) if responds and not layout.any_table else None
        self.table_head = TableHead(layout) if responds and layout.any_table else None
        with torch.no_grad():
            self.head.weight *= 0.1
            self.head.bias.zero_()

    def blank_state(self, matches: int) -> Tensor:
        return self.head.weight.new_zeros(2 if self.shape.core == "lstm" else 1, matches, self.shape.hidden)

    def forward(
        self, features: Tensor, state: Tensor, starts: np.ndarray, masks: Tensor | None
    ) -> tuple[Distributions, Tensor]:
        encoded = self.encoder(features[..., self.inputs]).relu() if self.encoder else features[..., self.inputs]
        if starts[0].any():
            state = state * torch.as_tensor(~starts[0], device=state.device)[:, None]
        if starts[1:].any() and self.shape.core != "none":
            remembered = self._run_across_starts(encoded, state, starts)
        else:
            remembered, state = self._run_core(encoded, state)
        outputs = self.head(torch.cat([encoded, remembered], -1) if self.encoder else remembered)

        # Small last dimensions are slow in torch, so the moves come first from here on.
        logits, forecast, value, log_prior = (self.table_head or self._head)(features, outputs)
        output = Output(logits.movedim(0, -1), value, forecast.movedim(0, -1))
        if masks is not None:
            logits = logits.masked_fill(~masks.movedim(-1, 0), MASKED)
        return Distributions(output, logits.log_softmax(0), forecast.log_softmax(0), log_prior), state

    def _head(self, features: Tensor, outputs: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
        own = (outputs[..., : play.GATES] if self.response else outputs).movedim(-1, 0).contiguous()
        logits, forecast, log_prior = own[: self.moves], own[self.logits :][: self.moves], None
        if self.response:
            gates = outputs[..., play.GATES :]
            logits, forecast, log_prior = self.response(features, logits, forecast, own[play.SHARPNESS], gates)
        if self.flip is not None:
            logits, forecast = (
                torch.where(features[..., self.flip] > 0, each.flip(0), each) for each in (logits, forecast)
            )
        return logits, forecast, own[2 * self.logits], log_prior

    def _run_core(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        if self.shape.core == "lstm":
            outputs, (hidden, cell) = self.core(inputs, (state[:1].contiguous(), state[1:].contiguous()))
            return outputs, torch.cat([hidden, cell])
        return self.core(inputs, state.contiguous()) if self.shape.core == "gru" else (self.core(inputs).tanh(), state)

    def _run_across_starts(self, inputs: Tensor, state: Tensor, starts: np.ndarray) -> Tensor:
        """Give each match that begins mid-sequence a column of its own, so that the core still runs in one call."""
        length, width = starts.shape
        begun, home = np.nonzero(starts[1:])
        begun += 1
        rounds = np.arange(length)[:, None]
        extra_rounds = np.minimum(rounds + begun, length - 1)
        outputs, _ = self._run_core(
            torch.cat([inputs, inputs[extra_rounds, home]], 1), torch.cat([state, self.blank_state(len(home))], 1)
        )
        # Where each (round, match) now lies among the outputs; a later start overrides an earlier one.
        places = rounds * (width + len(home)) + np.arange(width)
        for extra, (start, match) in enumerate(zip(begun, home, strict=True)):
            places[start:, match] = np.arange(length - start) * (width + len(home)) + width + extra
        chosen = outputs.flatten(0, 1).index_select(0, torch.as_tensor(places.ravel(), device=inputs.device))
        return chosen.unflatten(0, (length, width))

    def named_weights(self) -> dict[str, Tensor]:
        dense = {
            "encoder": self.encoder,
            "head": self.head,
            "core_input": self.core if self.shape.core == "none" else None,
        }
        tensors = {
            f"{name}.{key}": value for name, layer in dense.items() if layer for key, value in layer.named_parameters()
        }
        if self.shape.core != "none":
            tensors |= {name: getattr(self.core, attribute) for name, attribute in RECURRENT_NAMES.items()}
        return tensors


class ResponseHead(nn.Module):
    """Forecasts with a gated sum of the bank's votes, and leans toward the moves that pay against the forecast."""

    move_points: Tensor
    classic_gains: Tensor
    unrotations: Tensor

    def __init__(self, layout: Layout, moves: int) -> None:
        super().__init__()
        self.moves, self.has_dynamite = moves, bool(layout.has_dynamite)
        self.votes = slice(int(layout.vote_x), int(layout.evidence))
        self.frame = slice(int(layout.frame), int(layout.frame) + 3)
        self.stage_game = slice(int(layout.gain), int(layout.habits))
        points = np.zeros((moves, 2), np.float32)
        points[:3] = np.transpose([MOVE_X, MOVE_Y])
        gains = [[outcome_of(mine, theirs) for theirs in range(3)] for mine in range(3)]
        # By frame: which rotated move each real move is.
        unrotations = [[(move - frame) % 3 if move < 3 else move for frame in range(3)] for move in range(moves)]
        self.register_buffer("move_points", torch.tensor(play.GATE_SCALE * points), persistent=False)
        self.register_buffer("classic_gains", torch.tensor(gains, dtype=torch.float32), persistent=False)
        self.register_buffer("unrotations", torch.tensor(unrotations, dtype=torch.float32), persistent=False)

    def forward(
        self, features: Tensor, logits: Tensor, forecast: Tensor, sharpness: Tensor, gates: Tensor
    ) -> tuple[Tensor, Tensor, Tensor | None]:
        point = (features[..., self.votes].unflatten(-1, (2, -1)) * gates.unsqueeze(-2)).sum(-1)
        forecast = forecast + _by_move(self.move_points, point)
        log_prior = None
        if self.has_dynamite:
            gains, log_prior, their_prior = features[..., self.stage_game].movedim(-1, 0).contiguous().split([25, 5, 5])
            log_prior = log_prior / PRIOR_SCALE
            logits, forecast = logits + log_prior, forecast + their_prior / PRIOR_SCALE
            worth = (gains.unflatten(0, (5, 5)) * forecast.softmax(0)).sum(1) / GAIN_SCALE
        else:
            worth = (self.classic_gains @ forecast.softmax(0).flatten(1)).view_as(logits)
        logits = logits + _sharpness(sharpness) * worth
        rotated = _by_move(self.unrotations, features[..., self.frame]).long()
        return logits.gather(0, rotated), forecast.gather(0, rotated), log_prior


class TableHead(nn.Module):
    """The response head for any table. It has no weight that belongs to a move."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.moves, self.votes = int(layout.moves), slice(int(layout.votes), int(layout.gain))
        self.stage_game = slice(int(layout.gain), int(layout.length))

    def forward(self, features: Tensor, outputs: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        moves, own = self.moves, outputs[..., : play.TABLE_GATES].movedim(-1, 0).contiguous()
        gains, *priors = features[..., self.stage_game].movedim(-1, 0).contiguous().split([moves * moves, moves, moves])
        (prior, their_prior), weights = (each / PRIOR_SCALE for each in priors), 2 * own[play.TABLE_PRIORS :].sigmoid()
        leanings = (features[..., self.votes].unflatten(-1, (moves, -1)) * outputs[..., None, play.TABLE_GATES :]).sum(
            -1
        )
        forecast = play.TABLE_GATE_SCALE * leanings.movedim(-1, 0) + weights[0] * their_prior
        forecast = forecast.masked_fill(priors[1] == -FEATURE_LIMIT, MASKED)
        worth = (gains.unflatten(0, (moves, moves)) * forecast.softmax(0)).sum(1) / GAIN_SCALE
        logits = _sharpness(own[play.TABLE_SHARPNESS]) * worth + weights[1] * prior
        return logits.masked_fill(priors[0] == -FEATURE_LIMIT, MASKED), forecast, own[play.TABLE_VALUE], prior


def _sharpness(output: Tensor) -> Tensor:
    return play.SHARPNESS_AT_ZERO * (play.SHARPNESS_RANGE * (output / play.SHARPNESS_RANGE).tanh()).exp()


def _by_move(matrix: Tensor, vectors: Tensor) -> Tensor:
    """(move, k) times (round, match, k), as (move, round, match)."""
    return (matrix @ vectors.flatten(0, 1).T).unflatten(1, vectors.shape[:2])
