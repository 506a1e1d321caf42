"""The batched environment as a Stable-Baselines3 VecEnv."""

import sys
from collections import deque
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from throwdown.envs.batch import MatchBatch
from throwdown.envs.front import FIXED_SETTINGS, BatchFront
from throwdown.envs.rendering import FRAMES_A_SECOND, MOST_RENDERED, checked_render_mode, match_picture, match_text
from throwdown.support.errors import InputError


class MatchVecEnv(BatchFront, VecEnv):
    def __init__(self, batch: MatchBatch, dict_observation: bool = False, render_mode: str | None = None) -> None:
        self.batch, self.render_mode, self._as_dict = batch, checked_render_mode(render_mode), dict_observation
        self._actions: np.ndarray | None = None
        self._listed = InfoLists()
        self._own_attributes: list[dict[str, Any]] = [{} for _ in range(len(batch.matches))]
        """What `set_attr` has set for some matches and not for others."""
        super().__init__(len(batch.matches), self._observation_space(), spaces.Discrete(batch.moves))
        self.metadata: dict[str, Any] = {**self.metadata, "render_fps": FRAMES_A_SECOND}

    def reset(self) -> Any:
        self.batch.reset(self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        view = self.batch.view()
        self.reset_infos = self._listed(view.infos)
        return self._observations(view)

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        last, rewards, endings = self.batch.step(self._actions)
        view = self.batch.view() if endings else last
        infos = self._listed(last.infos | {"action_mask": view.infos["action_mask"]})
        dones = np.zeros(self.num_envs, bool)
        for index, ending in endings.items():
            dones[index] = True
            infos[index] |= ending.info() | {"terminal_observation": self._observations(last, index)}
        return self._observations(view), rewards.astype(np.float32), dones, infos

    def action_masks(self) -> np.ndarray:
        return self.batch.action_masks()

    def get_images(self) -> list[np.ndarray]:
        return [match_picture(*each) for each in self._shown()]

    def render(self, mode: str | None = None) -> Any:
        """The first few matches: tiled in one picture, or a line for each."""
        if self.render_mode in (None, "rgb_array") or mode not in (None, self.render_mode):
            return super().render(mode)
        text = "\n".join(match_text(*each) for each in self._shown())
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

    def _shown(self) -> list[tuple[Any, Any]]:
        return [
            (self.batch.rules_of(row), state) for row, state in enumerate(self.batch.matches.states[:MOST_RENDERED])
        ]

    def _require_all(self, indices: VecEnvIndices) -> None:
        if len({index % self.num_envs for index in self._get_indices(indices)}) < self.num_envs:
            raise InputError("all matches draw from the same opponents; leave indices out, and give weights")


class InfoLists:
    """Making two arrays for each match would double a step's time, so those that the caller has dropped are reused."""

    def __init__(self) -> None:
        # A loop still holds the last step's infos during the next, so two sets take turns.
        self._sets: deque[_Rows] = deque(maxlen=2)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copied row would no longer be a view of its table."""
        return InfoLists, ()

    def __call__(self, infos: dict[str, np.ndarray]) -> list[dict[str, Any]]:
        can_reuse = len(self._sets) == 2 and not self._sets[0].is_held()
        self._sets.append(self._sets[0] if can_reuse else _Rows(infos))
        return self._sets[-1].filled(infos)


class _Rows:
    """A table of masks and one of payoffs, with a view of each row."""

    def __init__(self, infos: dict[str, np.ndarray]) -> None:
        self._masks, self._payoffs = np.empty_like(infos["action_mask"]), np.empty_like(infos["payoffs"])
        self._blanks = [
            {"action_mask": mask, "opponent": "", "opponent_move": 0, "payoffs": payoffs}
            for mask, payoffs in zip(self._masks, self._payoffs, strict=True)
        ]
        # The tables count too, since a slice of a row refers only to its table.
        self._arrays: list[Any] = [self._masks, self._payoffs]
        self._arrays += [blank[key] for blank in self._blanks for key in ("action_mask", "payoffs")]
        self._own_references = self._references()

    def is_held(self) -> bool:
        return self._references() != self._own_references

    def filled(self, infos: dict[str, np.ndarray]) -> list[dict[str, Any]]:
        self._masks[:], self._payoffs[:] = infos["action_mask"], infos["payoffs"]
        listed: list[dict[str, Any]] = list(map(dict.copy, self._blanks))
        for info, name, move in zip(listed, infos["opponent"].tolist(), infos["opponent_move"].tolist(), strict=True):
            info["opponent"], info["opponent_move"] = name, move
        return listed

    def _references(self) -> int:
        return sum(map(sys.getrefcount, self._arrays))
