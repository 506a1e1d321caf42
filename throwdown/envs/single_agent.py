"""The Gymnasium environment: one seat is the caller's, and each match draws an opponent for the other."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from throwdown.agents.shapes import parse_observation
from throwdown.envs.batch import MatchBatch
from throwdown.envs.batched_matches import BatchedMatches
from throwdown.envs.common import RENDER_MODES, checked_action, checked_render_mode, observation_box, render_match
from throwdown.envs.matchmaker import EvenDraw
from throwdown.game.rules import RulesLike, parse_rules
from throwdown.roster import Players


class MatchEnv(gymnasium.Env[np.ndarray, Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        opponents: Players = "zoo",
        rules: RulesLike = "classic",
        observation: str = "moves",
        match_bonus: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        self.rules, self.render_mode = parse_rules(rules), checked_render_mode(render_mode)
        matches = BatchedMatches(1, self.rules, EvenDraw(opponents, self.rules), match_bonus)
        self._batch = MatchBatch(matches, parse_observation(observation, self.rules))
        self.observation_space = observation_box(self._batch.observer)
        self.action_space = spaces.Discrete(self.rules.moves)

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self._batch.reset(int(self.np_random.integers(2**63)))
        self._opponent = self._batch.matches.opponents[0].entrant.name
        return self._batch.observer.features[0].copy(), self._info()

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict]:
        endings = self._batch.step([checked_action(action, self.rules)], restart=False)
        if self.render_mode == "human":
            self.render()
        return (
            self._batch.observer.features[0].copy(),
            float(self._batch.rewards[0]),
            bool(endings),
            False,
            self._info(),
        )

    def action_masks(self) -> np.ndarray:
        return self._batch.action_masks()[0]

    def render(self) -> Any:
        return render_match(self.rules, self._batch.matches.states[0], self.render_mode)

    def close(self) -> None:
        self._batch.close()

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks().astype(np.int8), "opponent": self._opponent}
