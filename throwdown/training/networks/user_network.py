"""A module from `network.factory`, with what the trainer owes it: masks, and a fresh state for each match."""

import itertools
import logging
from collections import defaultdict

import numpy as np
import torch
from torch import Tensor, nn

from throwdown.agents.agent import Weights
from throwdown.game.payoffs import PayoffTable
from throwdown.support.errors import InputError
from throwdown.training.networks.factory import NetworkFactory, blaming
from throwdown.training.networks.interface import MASKED, Distributions, Output

FIXED = "fixed/"
"""Starts the name of each exported array that is not trained, and so gets no noise in a snapshot."""


class UserNetwork(nn.Module):
    """The same face as `BuiltInNetwork`. A state is the module's, behind one more leading dimension."""

    def __init__(self, factory: NetworkFactory, features: int, moves: int, payoffs: PayoffTable | None) -> None:
        super().__init__()
        self.factory, self.features, self.moves = factory, features, moves
        self.module = factory.build(features, moves, payoffs)
        if not isinstance(self.module, nn.Module) or not hasattr(self.module, "initial_state"):
            raise InputError(f"{factory.spec} must make a torch.nn.Module that has an initial_state method")
        if not any(parameter.requires_grad for parameter in self.parameters()):
            raise InputError(f"the network {factory.spec} has no parameters to train")
        for parameter in self.parameters():
            parameter.data = parameter.data.contiguous()  # Fused Adam ignores strides.
        # Without gradients, torch's attention layers take a shortcut that misreads a mask of biases.
        torch.backends.mha.set_fastpath_enabled(False)
        self.train()
        self._changes_inputs = False
        self._check_interface()

    def train(self, mode: bool = True) -> "UserNetwork":
        """Always without dropout or batch statistics: PPO compares the policy that played with the one that learns."""
        super().train(False)
        for layer in self.modules():
            if isinstance(layer, nn.RNNBase) and not layer.dropout:
                layer.train()  # cuDNN gives gradients in no other mode.
        return self

    def blank_state(self, matches: int) -> Tensor:
        return self.module.initial_state(matches).to(next(self.parameters()).device)[None]

    def run(self, features: Tensor, state: Tensor) -> tuple[Output, Tensor]:
        """The module itself, over rounds in which no match starts."""
        if self._changes_inputs:
            features, state = features.clone(), state.clone()
        with blaming(self.factory.spec, "in forward"):
            match self.module(features, state):
                case [_, _] | [_, _, _] as output, after:
                    return Output(*output), after
        raise InputError(f"forward of {self.factory.spec} must end in `return Output(policy, value), state`")

    def forward(
        self, features: Tensor, state: Tensor, starts: np.ndarray, masks: Tensor | None
    ) -> tuple[Distributions, Tensor]:
        """`starts` marks the rounds that begin a match. The state returned holds only if none but the first does."""
        if starts[0].any():
            fresh = torch.as_tensor(starts[0], device=state.device).view(1, -1, *[1] * (state.dim() - 2))
            state = torch.where(fresh, self.blank_state(starts.shape[1]), state)
        if starts[1:].any():
            output = self._run_match_by_match(features, state[0], starts)
        else:
            output, state = self.run(features, state[0])
            state = state[None]
        logits = output.policy if masks is None else output.policy.masked_fill(~masks, MASKED)
        log_forecast = None if output.forecast is None else _by_move(output.forecast)
        return Distributions(_by_move(logits), log_forecast, None, output.value), state

    def _run_match_by_match(self, features: Tensor, state: Tensor, starts: np.ndarray) -> Output:
        """Cut the sequences where matches start, and run the pieces of each length in one call."""
        length, width = starts.shape
        pieces: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for column in range(width):
            cuts = [0, *(np.flatnonzero(starts[1:, column]) + 1), length]
            for start, stop in itertools.pairwise(cuts):
                pieces[stop - start].append((start, column))
        outputs, places = [], []
        for size, group in pieces.items():
            first_rounds, columns = np.transpose(group)
            rounds = first_rounds + np.arange(size)[:, None]
            fresh = torch.as_tensor(first_rounds > 0, device=state.device).view(-1, *[1] * (state.dim() - 1))
            before = torch.where(fresh, self.blank_state(len(group))[0], state[columns])
            outputs.append(self.run(features[rounds, columns], before)[0])
            places.append((rounds * width + columns).ravel())
        order = torch.as_tensor(np.concatenate(places).argsort(), device=features.device)

        def joined(parts: list[Tensor]) -> Tensor:
            return torch.cat([part.flatten(0, 1) for part in parts]).index_select(0, order).unflatten(0, starts.shape)

        forecasts = [each.forecast for each in outputs if each.forecast is not None]
        policy, value = joined([each.policy for each in outputs]), joined([each.value for each in outputs])
        return Output(policy, value, joined(forecasts) if forecasts else None)

    def export_weights(self) -> Weights:
        return {name: tensor.detach().cpu().numpy().copy() for name, tensor in self._named_tensors().items()}

    def import_weights(self, weights: Weights) -> None:
        tensors = self._named_tensors()
        if {name: array.shape for name, array in weights.items()} != {
            name: each.shape for name, each in tensors.items()
        }:
            raise InputError(f"the stored weights do not fit the network {self.factory.spec} with these options")
        with torch.no_grad():
            for name, tensor in tensors.items():
                tensor.copy_(torch.tensor(weights[name]))

    def _named_tensors(self) -> dict[str, Tensor]:
        trained = {name: each for name, each in self.module.named_parameters() if each.requires_grad}
        stored = self.module.state_dict(keep_vars=True)
        return trained | {FIXED + name: each for name, each in stored.items() if not each.requires_grad}

    @torch.enable_grad()
    def _check_interface(self) -> None:
        """Refuse faults before training starts, with sizes that cannot be mistaken for each other."""
        spec, rounds, matches = self.factory.spec, 7, 17
        with blaming(spec, "in initial_state"):
            state = self.module.initial_state(matches)
        if not isinstance(state, Tensor) or state.shape[:1] != (matches,):
            raise InputError(f"initial_state of {spec} must give one tensor, with the matches first")
        features = torch.rand(rounds, matches, self.features, generator=torch.Generator().manual_seed(0)).round()
        inputs = features.clone(), state.clone()
        whole, after = self.run(*inputs)
        # Torch counts a tensor's changes in place.
        self._changes_inputs = any(each._version for each in inputs)
        logits = rounds, matches, self.moves
        wanted = {"policy": logits, "value": logits[:2], "forecast": logits, "state": tuple(state.shape)}
        for (name, shape), given in zip(wanted.items(), (*whole, after), strict=True):
            if (given is not None or name != "forecast") and getattr(given, "shape", None) != shape:
                found = tuple(given.shape) if isinstance(given, Tensor) else type(given).__name__
                raise InputError(
                    f"for {rounds} rounds of {matches} matches, {spec} must give a {name} of {shape}, not {found}"
                )
        if after.dtype != state.dtype:
            raise InputError(f"{spec} starts with a state of {state.dtype}, and its forward gives one of {after.dtype}")
        with blaming(spec, "to give its state as a NumPy array"):
            state.detach().cpu().numpy()
        with blaming(spec, "to give gradients"):
            total = sum((each.sum() for each in whole[1:] if each is not None), whole.policy.sum())
            torch.autograd.grad(total, [each for each in self.parameters() if each.requires_grad], allow_unused=True)
        self._warn_unless_rounds_agree(features, state, whole.policy)

    @torch.no_grad()
    def _warn_unless_rounds_agree(self, features: Tensor, state: Tensor, policy: Tensor) -> None:
        for index in range(len(features)):
            single, state = self.run(features[index : index + 1], state)
            if not torch.allclose(single.policy[0], policy[index], rtol=1e-2, atol=1e-3):
                logging.getLogger("throwdown").warning(
                    f"{self.factory.spec} gives one policy for a sequence and another a round at a time, so it will "
                    "learn badly. Does it look ahead, or leave something out of its state?"
                )
                break


def _by_move(logits: Tensor) -> Tensor:
    """Small last dimensions are slow in torch, so the moves come first."""
    return logits.movedim(-1, 0).contiguous().log_softmax(0)
