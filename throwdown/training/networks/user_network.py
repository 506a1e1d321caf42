"""A module from `network.factory`, with what the trainer owes it: masks, and a fresh state for each match."""

import itertools
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from throwdown.agents.agent import Weights
from throwdown.support.errors import InputError
from throwdown.training.networks.base import MASKED, Distributions, PolicyNetwork
from throwdown.training.networks.factory import FIXED
from throwdown.training.networks.interface import Output
from throwdown.training.user_code.reference import blaming


class UserNetwork(PolicyNetwork):
    """A user's module as a `PolicyNetwork`. A state is the module's, behind one more leading dimension."""

    def __init__(self, module: Any, name: str, features: int, moves: int) -> None:
        super().__init__()
        if not isinstance(module, nn.Module) or not hasattr(module, "initial_state"):
            raise InputError(f"{name} must make a torch.nn.Module that has an initial_state method")
        self.module: Any = module
        self.name, self.features, self.moves = name, features, moves
        for parameter in self.parameters():
            parameter.data = parameter.data.contiguous()  # Fused Adam ignores strides.
        # Without gradients, torch's attention layers take a shortcut that misreads a mask of biases.
        torch.backends.mha.set_fastpath_enabled(False)
        self.train()
        self._changes_inputs = False

    def train(self, mode: bool = True) -> "UserNetwork":
        """Always without dropout or batch statistics: PPO compares the policy that played with the one that learns."""
        super().train(False)
        for layer in self.modules():
            if isinstance(layer, nn.RNNBase):
                # cuDNN gives gradients only in training mode.
                layer.dropout, layer.training = 0.0, True
        return self

    def blank_state(self, matches: int) -> Tensor:
        return self.module.initial_state(matches).to(next(self.parameters()).device)[None]

    def run(self, features: Tensor, state: Tensor) -> tuple[Output, Tensor]:
        """The module itself, over rounds in which no match starts."""
        if self._changes_inputs:
            features, state = features.clone(), state.clone()
        with blaming(self.name, "in forward"):
            match self.module(features, state):
                case [_, _] | [_, _, _] as output, after:
                    return (output if isinstance(output, Output) else Output(*output)), after
        raise InputError(f"forward of {self.name} must end in `return Output(policy, value), state`")

    def probe(self, features: Tensor, state: Tensor) -> tuple[Output, Tensor]:
        """The first `run`. It finds out whether the module changes its inputs, and so must be given copies."""
        inputs = features.clone(), state.clone()
        result = self.run(*inputs)
        # Torch counts a tensor's changes in place.
        self._changes_inputs = any(each._version for each in inputs)
        return result

    def forward(
        self, features: Tensor, state: Tensor, starts: np.ndarray, masks: Tensor | None
    ) -> tuple[Distributions, Tensor]:
        outputs, state = [], state[0]
        for first, stop in itertools.pairwise([0, *np.flatnonzero(starts[1:].any(1)) + 1, len(starts)]):
            if starts[first].any():
                fresh = torch.as_tensor(starts[first], device=state.device).view(-1, *[1] * (state.dim() - 1))
                state = torch.where(fresh, self.blank_state(len(state))[0], state)
            output, state = self.run(features[first:stop], state)
            outputs.append(output)
        output = outputs[0] if len(outputs) == 1 else _joined(outputs)
        logits = output.policy if masks is None else output.policy.masked_fill(~masks, MASKED)
        log_forecast = None if output.forecast is None else _by_move(output.forecast)
        return Distributions(output, _by_move(logits), log_forecast), state[None]

    def import_weights(self, weights: Weights) -> None:
        shapes = {name: tensor.shape for name, tensor in self.named_weights().items()}
        if shapes != {name: array.shape for name, array in weights.items()}:
            raise InputError(f"the stored weights do not fit the network {self.name} with these options")
        super().import_weights(weights)

    def named_weights(self) -> dict[str, Tensor]:
        trained = {name: each for name, each in self.module.named_parameters() if each.requires_grad}
        stored = self.module.state_dict(keep_vars=True)
        return trained | {FIXED + name: each for name, each in stored.items() if not each.requires_grad}


def _joined(outputs: list[Output]) -> Output:
    policy, value = torch.cat([each.policy for each in outputs]), torch.cat([each.value for each in outputs])
    forecasts = [each.forecast for each in outputs if each.forecast is not None]
    extras = {key: torch.cat([each.extras[key] for each in outputs]) for key in outputs[0].extras}
    return Output(policy, value, torch.cat(forecasts) if forecasts else None, extras)


def _by_move(logits: Tensor) -> Tensor:
    return logits.movedim(-1, 0).contiguous().log_softmax(0)
