"""The Gymnasium environment and its vector form: the caller has one seat, and each match draws its opponent."""

import inspect
from random import Random
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from throwdown.envs.batch import Round, View
from throwdown.envs.front import BatchFront, open_batch
from throwdown.envs.rendering import FRAMES_A_SECOND, MOST_RENDERED, RENDER_MODES, checked_render_mode, render_match
from throwdown.envs.spaces import checked_action
from throwdown.game.draws import DrawnRules
from throwdown.roster import Players
from throwdown.support.errors import InputError, unknown


class MatchEnv(BatchFront, gymnasium.Env[Any, Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": FRAMES_A_SECOND}  # noqa: RUF012

    def __init__(
        self,
        opponents: Players = "zoo",
        rules: DrawnRules = "classic",
        observation: str = "moves",
        match_bonus: float = 0.0,
        render_mode: str | None = None,
        dict_observation: bool = False,
    ) -> None:
        self.render_mode, self._as_dict = checked_render_mode(render_mode), dict_observation
        self.batch = open_batch(1, opponents, rules, observation, match_bonus)
        self.observation_space = self._observation_space()
        self.action_space = spaces.Discrete(self.batch.moves)

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple[Any, dict]:
        super().reset(seed=seed)
        self.batch.reset(int(self.np_random.integers(2**63)))
        view = self.batch.view()
        return self._observations(view, 0), _info(view)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict]:
        view, rewards, endings = self.batch.step([checked_action(action, self.batch.moves)], AutoresetMode.DISABLED)
        if self.render_mode == "human":
            self.render()
        terminated, truncated = bool(endings) and not endings[0].truncated, bool(endings) and endings[0].truncated
        return self._observations(view, 0), float(rewards[0]), terminated, truncated, _info(view)

    def action_masks(self) -> np.ndarray:
        return self.batch.action_masks()[0]

    def render(self) -> Any:
        return render_match(self.batch.rules_of(0), self.batch.matches.states[0], self.render_mode)

    def close(self) -> None:
        self.batch.close()


def _info(view: View) -> dict[str, Any]:
    return {key: rows[0] if rows.ndim > 1 else rows.item() for key, rows in view.infos.items()}


class MatchVectorEnv(BatchFront, VectorEnv):
    """Many matches in one compiled batch. docs/environments.md explains the arguments."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": FRAMES_A_SECOND}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        opponents: Players = "zoo",
        rules: DrawnRules = "classic",
        observation: str = "moves",
        match_bonus: float = 0.0,
        render_mode: str | None = None,
        dict_observation: bool = False,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        stagger: bool = False,
        workers: int = 1,
        max_episode_steps: int | None = None,
    ) -> None:
        self.render_mode, self._autoreset = checked_render_mode(render_mode), _checked_autoreset(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self._autoreset}
        self.batch = open_batch(
            num_envs, opponents, rules, observation, match_bonus, stagger, workers, max_episode_steps
        )
        self.num_envs, self._as_dict = int(num_envs), dict_observation
        self._everywhere = np.ones(self.num_envs, bool)
        self.single_observation_space = self._observation_space()
        self.single_action_space = spaces.Discrete(self.batch.moves)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: int | list[int | None] | None = None, options: dict | None = None) -> tuple[Any, dict]:
        """Start every match anew, or only those that `options["reset_mask"]` marks. A list has a seed for each."""
        if isinstance(seed, list | tuple):
            if len(seed) != self.num_envs:
                raise InputError(f"a list of seeds needs one for each of the {self.num_envs} matches, not {len(seed)}")
            self.batch.matches.own_rngs |= {
                index: Random(int(each)) for index, each in enumerate(seed) if each is not None
            }
        elif seed is not None:
            self.batch.matches.own_rngs.clear()
            super().reset(seed=seed)
        self.closed, batch_seed = False, int(self.np_random.integers(2**63))
        if (mask := (options or {}).get("reset_mask")) is None:
            self.batch.reset(batch_seed)
        elif np.shape(mask) == (self.num_envs,) and np.asarray(mask).dtype == bool:
            self.batch.matches.rng.seed(batch_seed)
            self.batch.restart(np.flatnonzero(mask).tolist())
        else:
            raise InputError(f"reset_mask must hold True or False for each of the {self.num_envs} matches")
        view = self.batch.view()
        return self._observations(view), self._marked(view.infos, mask)

    def step(self, actions: Any) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        played = self.batch.step(actions, self._autoreset)
        terminated, truncated = np.zeros(self.num_envs, bool), np.zeros(self.num_envs, bool)
        for index, ending in played.endings.items():
            (truncated if ending.truncated else terminated)[index] = True
        view, finals = played.view, {}
        if played.endings and self._autoreset is AutoresetMode.SAME_STEP:
            view, finals = self.batch.view(), self._finals(played, terminated | truncated)
        if self.render_mode == "human":
            self.render()
        return self._observations(view), played.rewards, terminated, truncated, self._marked(view.infos) | finals

    def action_masks(self) -> np.ndarray:
        return self.batch.action_masks()

    def call(self, name: str, *arguments: Any, **keywords: Any) -> tuple[Any, ...]:
        """An attribute, or a method's result, for each match, as `SyncVectorEnv` gives it."""
        found = getattr(self, name)
        found = found(*arguments, **keywords) if inspect.ismethod(found) else found
        is_by_match = name in ("action_masks", "render") and found is not None
        return tuple(found) if is_by_match else (found,) * self.num_envs

    get_attr = call

    def render(self) -> Any:
        """A frame for each of the first few matches."""
        states = self.batch.matches.states[:MOST_RENDERED]
        frames = tuple(
            render_match(self.batch.rules_of(row), state, self.render_mode) for row, state in enumerate(states)
        )
        return None if self.render_mode in (None, "human") else frames

    def close_extras(self, **_: Any) -> None:
        self.batch.close()

    def _marked(self, infos: dict[str, Any], present: np.ndarray | None = None) -> dict[str, Any]:
        """Gymnasium pairs each key with `_key`, which says which rows have it."""
        mark = self._everywhere if present is None else np.asarray(present)
        return infos | {f"_{key}": mark.copy() for key in infos}

    def _finals(self, played: Round, ended: np.ndarray) -> dict[str, Any]:
        last, observations = played.view, np.full(self.num_envs, None, object)
        for index in played.endings:
            observations[index] = self._observations(last, index)
        return self._marked({"final_obs": observations, "final_info": self._marked(last.infos, ended)}, ended)


def _checked_autoreset(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        raise unknown("autoreset mode", str(mode), [each.value for each in AutoresetMode]) from None
