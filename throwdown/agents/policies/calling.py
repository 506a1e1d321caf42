"""Calling each kind of policy that `PolicyPlayer` takes, for a round of many matches at once."""

import contextlib
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from throwdown.agents.observer import with_mask
from throwdown.agents.policies.origin import lost_its_normaliser
from throwdown.support.errors import InputError

Ask = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], Any]
"""From features, masks, the matches' numbers and which of them are starting, to an answer for each."""


def is_model(policy: Any) -> bool:
    """Whether it is a Stable-Baselines3 model, or the policy inside one."""
    return hasattr(policy, "predict")


def is_module(policy: Any) -> bool:
    """Whether it is a torch module on the interface of docs/bring-a-network.md."""
    return hasattr(policy, "initial_state") and hasattr(policy, "state_dict")


@dataclass(frozen=True)
class Normaliser:
    """What `VecNormalize` does to observations."""

    statistics: dict[str, Any]
    """The running mean and variance of each key of a dict observation; a vector's are under `observation`."""
    epsilon: float
    limit: float

    @classmethod
    def of(cls, model: Any, vec_normalize: Any = None) -> "Normaliser | None":
        """That of the given `VecNormalize`, or else of the one that the model holds."""
        if vec_normalize is None and hasattr(model, "get_vec_normalize_env"):
            vec_normalize = model.get_vec_normalize_env()
            if vec_normalize is None and lost_its_normaliser(model):
                raise InputError(
                    "the model trained under VecNormalize, whose statistics are not in a model's file; "
                    "pass that wrapper as vec_normalize"
                )
        if vec_normalize is not None and not hasattr(vec_normalize, "norm_obs"):
            raise InputError(f"vec_normalize must be a VecNormalize, not a {type(vec_normalize).__name__}")
        if vec_normalize is None or not vec_normalize.norm_obs:
            return None
        statistics = vec_normalize.obs_rms
        by_key = statistics if isinstance(statistics, dict) else {"observation": statistics}
        if getattr(model, "num_timesteps", 0) and all(each.count < 1 for each in by_key.values()):
            raise InputError(
                "this VecNormalize is new, and has none of the statistics that the model trained with; "
                "use VecNormalize.load"
            )
        return cls(by_key, vec_normalize.epsilon, vec_normalize.clip_obs)

    def mean_and_spread(self, key: str) -> tuple[np.ndarray, np.ndarray]:
        return self.statistics[key].mean, np.sqrt(self.statistics[key].var + self.epsilon)

    def __call__(self, values: np.ndarray, key: str) -> np.ndarray:
        if key not in self.statistics:
            return values
        mean, spread = self.mean_and_spread(key)
        return np.clip((values - mean) / spread, -self.limit, self.limit).astype(np.float32)


def takes_dict(model: Any) -> bool:
    return hasattr(getattr(model, "observation_space", None), "spaces")


class ModelStepper:
    """Asks a Stable-Baselines3 model for moves, and keeps a recurrent one's state in each of `count` matches."""

    def __init__(self, model: Any, normaliser: Normaliser | None, count: int, rng: Random) -> None:
        self._model, self._normaliser, self._count, self._rng = model, normaliser, count, rng
        self._takes_masks = "action_masks" in inspect.signature(model.predict).parameters
        self._state: Any = None
        """SB3's tuple of arrays, or `SequencePPO`'s one array. The matches are along the second axis."""

    def __call__(self, features: np.ndarray, legal: np.ndarray, rows: np.ndarray, starts: np.ndarray) -> Any:
        # A model has loaded torch already, and samples from its global generator.
        import torch

        seen = with_mask(features, legal.astype(np.int8))
        if self._normaliser:
            seen = {key: self._normaliser(values, key) for key, values in seen.items()}
        # One match is asked about without a batch, which any `predict` understands.
        index = 0 if (alone := self._count == 1) else slice(None)
        seen = {key: values[index] for key, values in seen.items()}
        observation = seen if takes_dict(self._model) else seen["observation"]
        masks = {"action_masks": legal[index]} if self._takes_masks else {}
        state = self._state if alone or self._state is None else _each_part(lambda part: part[:, rows], self._state)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(self._rng.getrandbits(63))
            actions, state = self._model.predict(observation, state, starts, deterministic=False, **masks)
        if alone or state is None:
            self._state = state
            return actions
        if self._state is None:
            self._state = _each_part(lambda part: np.zeros_like(part[:, :1]).repeat(self._count, 1), state)
        for kept, part in zip(self._state, state, strict=True) if isinstance(state, tuple) else [(self._state, state)]:
            kept[:, rows] = part
        return actions


def _each_part(change: Callable[[np.ndarray], np.ndarray], state: Any) -> Any:
    return tuple(map(change, state)) if isinstance(state, tuple) else change(state)


class ModuleStepper:
    """Asks a module for logits, and keeps its state in each of `count` matches."""

    def __init__(self, module: Any, count: int) -> None:
        self._module, self._state = module, module.initial_state(count).detach().clone()
        self._device = next(module.parameters(), self._state).device
        self._state = self._state.to(self._device)

    def __call__(self, features: np.ndarray, legal: np.ndarray, rows: np.ndarray, starts: np.ndarray) -> Any:
        import torch

        with torch.no_grad(), _evaluating(self._module):
            if starts.any():
                self._state[rows[starts]] = self._module.initial_state(int(starts.sum())).to(self._device)
            chosen = torch.as_tensor(rows, device=self._device)
            output, state = self._module(torch.as_tensor(features[None], device=self._device), self._state[chosen])
            self._state[chosen] = state
        return output[0][0].cpu().numpy()


@contextlib.contextmanager
def _evaluating(module: Any) -> Iterator[None]:
    """No dropout, and no change to batch statistics, as in its agent file. Its owner may still be training it."""
    import torch

    # In this mode torch's attention layers would take a shortcut that misreads a mask of biases.
    had_shortcut = torch.backends.mha.get_fastpath_enabled()
    torch.backends.mha.set_fastpath_enabled(False)
    training = [layer for layer in module.modules() if layer.training]
    try:
        for layer in training:
            layer.training = False
        yield
    finally:
        torch.backends.mha.set_fastpath_enabled(had_shortcut)
        for layer in training:
            layer.training = True
