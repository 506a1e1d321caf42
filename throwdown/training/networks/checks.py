"""Checks of a user's network, which refuse its faults before training starts."""

import logging
import warnings

import torch
from torch import Tensor

from throwdown.support.errors import InputError
from throwdown.training.networks.interface import Output
from throwdown.training.networks.user_network import UserNetwork
from throwdown.training.user_code.reference import blaming

ROUNDS, MATCHES = 7, 17
"""Sizes that cannot be mistaken for each other."""


@torch.enable_grad()
def check_network(network: UserNetwork) -> None:
    """Run it once, forward and backward. What is wrong raises `InputError`, and what is doubtful is logged."""
    name, trained = network.name, [each for each in network.parameters() if each.requires_grad]
    if not trained:
        raise InputError(f"the network {name} has no parameters to train")
    with blaming(name, "in initial_state"):
        state = network.module.initial_state(MATCHES)
    if not isinstance(state, Tensor) or state.shape[:1] != (MATCHES,):
        raise InputError(f"initial_state of {name} must give one tensor, with the matches first")
    features = torch.rand(ROUNDS, MATCHES, network.features, generator=torch.Generator().manual_seed(0)).round()
    with warnings.catch_warnings():
        # The export refuses such a layer, in plainer words.
        warnings.filterwarnings("ignore", "LSTM with projections")
        output, after = network.probe(features, state)
    _check_shapes(network, output, state, after)
    with blaming(name, "to give its state as a NumPy array"):
        state.detach().cpu().numpy()
    with blaming(name, "to give gradients"):
        total = sum((each.sum() for each in output[1:] if each is not None), output.policy.sum())
        torch.autograd.grad(total, trained, allow_unused=True)
    _warn_of_probabilities(name, output)
    _warn_unless_rounds_agree(network, features, state, output.policy)


def _check_shapes(network: UserNetwork, output: Output, state: Tensor, after: Tensor) -> None:
    name, logits = network.name, (ROUNDS, MATCHES, network.moves)
    wanted = {"policy": logits, "value": logits[:2], "forecast": logits, "state": tuple(state.shape)}
    must = f"for {ROUNDS} rounds of {MATCHES} matches, {name} must give"
    for (part, shape), given in zip(wanted.items(), (*output, after), strict=True):
        if (given is not None or part != "forecast") and getattr(given, "shape", None) != shape:
            raise InputError(f"{must} a {part} of {shape}, not {_shape_of(given)}")
    for key, given in output.extras.items():
        if not isinstance(given, Tensor) or given.shape[:2] != logits[:2]:
            raise InputError(f'{must} an extra "{key}" of ({ROUNDS}, {MATCHES}, ...), not {_shape_of(given)}')
    if after.dtype != state.dtype:
        raise InputError(f"{name} starts with a state of {state.dtype}, and its forward gives one of {after.dtype}")


def _shape_of(value: object) -> str:
    return str(tuple(value.shape)) if isinstance(value, Tensor) else type(value).__name__


def _warn_of_probabilities(name: str, output: Output) -> None:
    for part, logits in ("policy", output.policy), ("forecast", output.forecast):
        if logits is not None and (logits >= 0).all() and ((logits.sum(-1) - 1).abs() < 1e-3).all():
            logging.getLogger("throwdown").warning(
                f"The {part} of {name} looks like probabilities, and should be logits, so it will learn badly. "
                "Leave out its last softmax."
            )


@torch.no_grad()
def _warn_unless_rounds_agree(network: UserNetwork, features: Tensor, state: Tensor, policy: Tensor) -> None:
    for index in range(len(features)):
        single, state = network.run(features[index : index + 1], state)
        if not torch.allclose(single.policy[0], policy[index], rtol=1e-2, atol=1e-3):
            logging.getLogger("throwdown").warning(
                f"{network.name} gives one policy for a sequence and another a round at a time, so it will "
                "learn badly. Does it look ahead, or leave something out of its state?"
            )
            break
