"""The Gymnasium environment: one seat is the caller's, and each match draws an opponent for the other."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode

from throwdown.envs.batch import View
from throwdown.envs.common import checked_action
from throwdown.envs.front import BatchFront, open_batch
from throwdown.envs.rendering import FRAMES_A_SECOND, RENDER_MODES, checked_render_mode, render_match
from throwdown.game.rules import RulesLike
from throwdown.roster import Players


class MatchEnv(BatchFront, gymnasium.Env[Any, Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": FRAMES_A_SECOND}  # noqa: RUF012

    def __init__(
        self,
        opponents: Players = "zoo",
        rules: RulesLike = "classic",
        observation: str = "moves",
        match_bonus: float = 0.0,
        render_mode: str | None = None,
        dict_observation: bool = False,
    ) -> None:
        self.render_mode, self._as_dict = checked_render_mode(render_mode), dict_observation
        self.batch = open_batch(1, opponents, rules, observation, match_bonus)
        self.observation_space = self._observation_space()
        self.action_space = spaces.Discrete(self.rules.moves)

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple[Any, dict]:
        super().reset(seed=seed)
        self.batch.reset(int(self.np_random.integers(2**63)))
        view = self.batch.view()
        return self._observations(view, 0), _info(view)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict]:
        view, rewards, endings = self.batch.step([checked_action(action, self.rules)], AutoresetMode.DISABLED)
        if self.render_mode == "human":
            self.render()
        terminated, truncated = bool(endings) and not endings[0].truncated, bool(endings) and endings[0].truncated
        return self._observations(view, 0), float(rewards[0]), terminated, truncated, _info(view)

    def action_masks(self) -> np.ndarray:
        return self.batch.action_masks()[0]

    def render(self) -> Any:
        return render_match(self.rules, self.batch.matches.states[0], self.render_mode)

    def close(self) -> None:
        self.batch.close()


def _info(view: View) -> dict[str, Any]:
    return {key: rows[0] if rows.ndim > 1 else rows.item() for key, rows in view.infos.items()}
