"""The batched environment as a Stable-Baselines3 VecEnv."""

from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from throwdown.envs.batch import MatchBatch
from throwdown.envs.common import observation_box


class MatchVecEnv(VecEnv):
    def __init__(self, batch: MatchBatch) -> None:
        self.batch, self.rules, self.render_mode = batch, batch.rules, None
        super().__init__(len(batch.matches), observation_box(batch.observer), spaces.Discrete(batch.rules.moves))

    def reset(self) -> np.ndarray:
        self.batch.reset(self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = self._infos()
        return self.batch.observer.features.copy()

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        endings = self.batch.step(self._actions)
        dones, infos = np.zeros(self.num_envs, bool), self._infos()
        for index, info in endings.items():
            dones[index] = True
            infos[index] |= info
        return self.batch.observer.features.copy(), self.batch.rewards.astype(np.float32), dones, infos

    def action_masks(self) -> np.ndarray:
        return self.batch.action_masks()

    def close(self) -> None:
        self.batch.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Call one of this class's methods that gives a row for each match, such as `action_masks`."""
        rows = getattr(self, method_name)(*method_args, **kwargs)
        return [rows[index] for index in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        # The infos already hold what a Monitor would add.
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]

    def _infos(self) -> list[dict[str, Any]]:
        return [{"action_mask": mask} for mask in self.action_masks().view(np.int8)]
