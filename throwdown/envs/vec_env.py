"""The batched environment as a Stable-Baselines3 VecEnv."""

from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from throwdown.agents.observer import with_mask
from throwdown.envs.batch import MatchBatch
from throwdown.envs.common import observation_space
from throwdown.envs.rendering import FRAMES_A_SECOND, checked_render_mode, match_picture, match_text
from throwdown.game.referee import NO_MOVE
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError

MOST_RENDERED = 16


class MatchVecEnv(VecEnv):
    def __init__(self, batch: MatchBatch, dict_observation: bool = False, render_mode: str | None = None) -> None:
        self.batch, self.render_mode, self._as_dict = batch, checked_render_mode(render_mode), dict_observation
        self._actions: np.ndarray | None = None
        self._own_attributes: list[dict[str, Any]] = [{} for _ in range(len(batch.matches))]
        """What `set_attr` has set for some matches and not for others."""
        observations = observation_space(batch.observer, batch.rules, dict_observation)
        super().__init__(len(batch.matches), observations, spaces.Discrete(batch.rules.moves))
        self.metadata: dict[str, Any] = {**self.metadata, "render_fps": FRAMES_A_SECOND}

    @property
    def rules(self) -> Rules:
        return self.batch.rules

    def reset(self) -> Any:
        batch = self.batch
        batch.reset(self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = self._infos(batch.opponent_names(), [NO_MOVE] * self.num_envs, np.zeros_like(batch.payoffs))
        return self._observations()

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        batch = self.batch
        opponents = batch.opponent_names()
        endings = batch.step(self._actions)
        infos = self._infos(opponents, batch.their_moves.tolist(), batch.payoffs.copy())
        dones = np.zeros(self.num_envs, bool)
        for index, ending in endings.items():
            last_mask = ending.pop("terminal_mask")
            if self._as_dict:
                ending["terminal_observation"] = with_mask(ending["terminal_observation"], last_mask)
            dones[index] = True
            infos[index] |= ending
        return self._observations(), batch.rewards.astype(np.float32), dones, infos

    def action_masks(self) -> np.ndarray:
        return self.batch.action_masks()

    def get_images(self) -> list[np.ndarray]:
        return [match_picture(self.rules, state) for state in self.batch.matches.states[:MOST_RENDERED]]

    def render(self, mode: str | None = None) -> Any:
        """The first few matches: tiled in one picture, or a line for each."""
        if self.render_mode in (None, "rgb_array") or mode not in (None, self.render_mode):
            return super().render(mode)
        text = "\n".join(match_text(self.rules, state) for state in self.batch.matches.states[:MOST_RENDERED])
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        self.batch.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        chosen = [self._own_attributes[index] for index in self._get_indices(indices)]
        return [own[attr_name] if attr_name in own else getattr(self, attr_name) for own in chosen]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if attr_name == "rules":
            raise InputError("an environment's rules are fixed; make another environment")
        if indices is None:
            setattr(self, attr_name, value)
            for own in self._own_attributes:
                own.pop(attr_name, None)
        else:
            for index in self._get_indices(indices):
                self._own_attributes[index][attr_name] = value

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Call one of this class's methods that gives a row for each match, such as `action_masks`."""
        rows = getattr(self, method_name)(*method_args, **kwargs)
        return [rows[index] for index in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        # The infos already hold what a Monitor would add.
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]

    def _observations(self) -> Any:
        features = self.batch.observer.features.copy()
        return with_mask(features, self.action_masks().view(np.int8)) if self._as_dict else features

    def _infos(self, opponents: list[str], their_moves: list[int], payoffs: np.ndarray) -> list[dict[str, Any]]:
        rows = zip(self.action_masks().view(np.int8), opponents, their_moves, payoffs, strict=True)
        return [
            {"action_mask": mask, "opponent": opponent, "opponent_move": move, "payoffs": row}
            for mask, opponent, move, row in rows
        ]
