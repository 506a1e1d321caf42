"""The batched environment as a Stable-Baselines3 VecEnv."""

from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Longs
from throwdown.envs.batch import MatchBatch
from throwdown.envs.common import observation_space
from throwdown.envs.front import FIXED_SETTINGS, BatchFront
from throwdown.envs.rendering import FRAMES_A_SECOND, MOST_RENDERED, checked_render_mode, match_picture, match_text
from throwdown.support.errors import InputError


class MatchVecEnv(BatchFront, VecEnv):
    def __init__(self, batch: MatchBatch, dict_observation: bool = False, render_mode: str | None = None) -> None:
        self.batch, self.render_mode, self._as_dict = batch, checked_render_mode(render_mode), dict_observation
        self._actions: np.ndarray | None = None
        self._own_attributes: list[dict[str, Any]] = [{} for _ in range(len(batch.matches))]
        """What `set_attr` has set for some matches and not for others."""
        observations = observation_space(batch.observer, batch.rules, dict_observation)
        super().__init__(len(batch.matches), observations, spaces.Discrete(batch.rules.moves))
        self.metadata: dict[str, Any] = {**self.metadata, "render_fps": FRAMES_A_SECOND}

    def reset(self) -> Any:
        self.batch.reset(self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        view = self.batch.view()
        self.reset_infos = _listed(view.infos)
        return self._observations(view)

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        last, rewards, endings = self.batch.step(self._actions)
        view = self.batch.view() if endings else last
        infos, dones = _listed(last.infos | {"action_mask": view.infos["action_mask"]}), np.zeros(self.num_envs, bool)
        for index, ending in endings.items():
            dones[index] = True
            infos[index] |= ending.info() | {"terminal_observation": self._observations(last, index)}
        return self._observations(view), rewards.astype(np.float32), dones, infos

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
        if attr_name == "opponents":
            self._require_all(indices)
        if indices is None or attr_name in ("opponents", *FIXED_SETTINGS):
            setattr(self, attr_name, value)
            for own in self._own_attributes:
                own.pop(attr_name, None)
        else:
            for index in self._get_indices(indices):
                self._own_attributes[index][attr_name] = value

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Call `set_opponents`, or a method that gives a row for each match, such as `action_masks`."""
        if method_name == "set_opponents":
            self._require_all(indices)
        rows = getattr(self, method_name)(*method_args, **kwargs)
        return [None if rows is None else rows[index] for index in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        # The infos already hold what a Monitor would add.
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]

    def _require_all(self, indices: VecEnvIndices) -> None:
        if len({index % self.num_envs for index in self._get_indices(indices)}) < self.num_envs:
            raise InputError("all matches draw from the same opponents; leave indices out, and give weights")


def _listed(infos: dict[str, np.ndarray]) -> list[dict[str, Any]]:
    masks, all_payoffs = _shared_rows(infos["action_mask"]), _shared_rows(infos["payoffs"])
    rows = zip(masks, infos["opponent"].tolist(), infos["opponent_move"].tolist(), all_payoffs, strict=True)
    return [
        {"action_mask": mask, "opponent": opponent, "opponent_move": move, "payoffs": payoffs}
        for mask, opponent, move, payoffs in rows
    ]


def _shared_rows(array: np.ndarray) -> list[np.ndarray]:
    """Its rows, with equal ones as one read-only array. Making an array for each match would double a step's time."""
    kinds, firsts = np.empty(len(array), np.int64), np.empty(len(array), np.int64)
    count = _sort_into_kinds(array, kinds, firsts)
    distinct = array[firsts[:count]]
    distinct.flags.writeable = False
    return np.fromiter(distinct, object, count)[kinds].tolist()


@kernel
def _sort_into_kinds(array: np.ndarray, kinds: Longs, firsts: Longs) -> int:
    """Give equal rows one number in `kinds`, and list the first row of each. Says how many kinds there are."""
    count = 0
    for row in range(len(array)):
        kind = column = 0
        while kind < count and column < array.shape[1]:
            kind, column = (kind, column + 1) if array[row, column] == array[firsts[kind], column] else (kind + 1, 0)
        if kind == count:
            firsts[count], count = row, count + 1
        kinds[row] = kind
    return count
