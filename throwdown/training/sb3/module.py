"""A Stable-Baselines3 model as a module on our interface, which can be frozen as an opponent or saved as an agent."""

import copy
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from throwdown.agents.observer import with_mask
from throwdown.agents.policies.calling import Normaliser, takes_dict
from throwdown.agents.policies.origin import Origin
from throwdown.agents.shapes import Observation
from throwdown.envs.front import BatchFront
from throwdown.game.referee import DYNAMITE
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError
from throwdown.training.networks.interface import Output

RANK_STEP = 1e3
"""The gap between a DQN's logits, which leaves no chance for any but its best legal move."""
HAS_STICKS = 6
"""Where that feature is in an observation's `standing`."""
CHECKED_OBSERVATIONS = 64


def fronts_of(model: Any) -> list[BatchFront]:
    """Our environments that a model trains in, if they are in this process."""
    if not hasattr(model, "get_env") or model.get_env() is None:
        return []
    inner = model.get_env().unwrapped
    found = [each.unwrapped for each in inner.envs] if hasattr(inner, "envs") else [inner]
    return found if all(isinstance(each, BatchFront) for each in found) else []


class Sb3Module(nn.Module):
    """The layers that choose a model's move, behind its `VecNormalize`. They are the model's own, not copies."""

    def __init__(self, model: Any, rules: Rules, observation: Observation, normaliser: Normaliser | None) -> None:
        super().__init__()
        policy, layout = getattr(model, "policy", model), observation.layout(rules)
        if getattr(policy.action_space, "n", None) != rules.game.size:
            raise InputError(f"the model's actions are {policy.action_space}, and {rules.spec} has {rules.moves} moves")
        self.is_greedy = hasattr(policy, "q_net")
        if self.is_greedy:
            self.extractor, self.body, self.head = policy.q_net.features_extractor, None, policy.q_net.q_net
        elif hasattr(policy, "action_net"):
            self.extractor, self.body, self.head = policy.pi_features_extractor, policy.mlp_extractor, policy.action_net
        else:
            raise InputError(f"{type(model).__name__} is none of PPO, A2C, DQN, MaskablePPO and RecurrentPPO")
        self.lstm: Any = getattr(policy, "lstm_actor", None)
        self.moves, self.takes_dict = rules.game.size, takes_dict(policy)
        self.has_sticks = int(layout.standing) + HAS_STICKS if rules.has_dynamite else None
        keys = normaliser.statistics if normaliser else {}
        self.scalings = nn.ModuleDict({key: _Scaling(normaliser, key) for key in keys if normaliser})

    def initial_state(self, matches: int) -> Tensor:
        shape = (2, self.lstm.num_layers, self.lstm.hidden_size) if self.lstm else (1,)
        return torch.zeros(matches, *shape)

    def forward(self, features: Tensor, state: Tensor) -> tuple[Output, Tensor]:
        hidden = self.extractor(self.observed(features.flatten(0, 1)))
        if self.lstm:
            before = state.permute(1, 2, 0, 3).contiguous()
            hidden, after = self.lstm(hidden.view(len(features), -1, hidden.shape[-1]), (before[0], before[1]))
            hidden, state = hidden.flatten(0, 1), torch.stack(after).permute(2, 0, 1, 3)
        scores = self.head(self.body.forward_actor(hidden) if self.body else hidden).view(len(features), -1, self.moves)
        return Output(-RANK_STEP * _ranks(scores) if self.is_greedy else scores, scores[..., 0]), state

    def observed(self, features: Tensor) -> Any:
        """What the model's policy is given for these rows of features."""
        parts = {"observation": features}
        if self.takes_dict:
            mask = torch.ones_like(features[:, : self.moves])
            if self.has_sticks is not None:
                is_dynamite = torch.arange(self.moves, device=features.device) == DYNAMITE
                mask = torch.where(is_dynamite, features[:, self.has_sticks, None], mask)
            parts = with_mask(features, mask)
        parts = {key: self.scalings[key](part) if key in self.scalings else part for key, part in parts.items()}
        return parts if self.takes_dict else parts["observation"]


class _Scaling(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, normaliser: Normaliser, key: str) -> None:
        super().__init__()
        self.limit = float(normaliser.limit)
        # In double precision: a feature that never changes is divided by almost nothing.
        for name, values in zip(("mean", "spread"), normaliser.mean_and_spread(key), strict=True):
            self.register_buffer(name, torch.tensor(values, dtype=torch.float64))

    def forward(self, values: Tensor) -> Tensor:
        return ((values.double() - self.mean) / self.spread).float().clamp(-self.limit, self.limit)


def _ranks(scores: Tensor) -> Tensor:
    """How many moves come before each. Of equals the first comes first, as with `argmax`."""
    mine, other, order = scores[..., :, None], scores[..., None, :], torch.arange(scores.shape[-1])
    return ((other > mine) | ((other == mine) & (order < order[:, None]))).to(scores.dtype).sum(-1)


@torch.no_grad()
def frozen_module(model: Any, rules: Rules, observation: Observation, vec_normalize: Any = None) -> Sb3Module:
    """A copy of a model's policy on the CPU. It is compared with the model, since a custom policy may do anything."""
    features = int(Origin.of(model).fitting_observation(observation, rules).layout(rules).length)
    module = copy.deepcopy(Sb3Module(model, rules, observation, Normaliser.of(model, vec_normalize))).cpu().eval()
    rows = torch.tensor(np.random.default_rng(0).integers(2, size=(CHECKED_OBSERVATIONS, features))).float()
    seen = module.observed(rows)
    seen = {key: part.numpy() for key, part in seen.items()} if module.takes_dict else seen.numpy()
    moves, _ = model.predict(seen, deterministic=True)
    logits = module(rows[None], module.initial_state(len(rows)))[0].policy[0]
    if (logits[range(len(rows)), moves] < logits.max(1).values - 1e-3).any():
        name = type(getattr(model, "policy", model)).__name__
        raise InputError(f"{name} does not choose by its usual layers alone; put it in a module on our interface")
    return module
