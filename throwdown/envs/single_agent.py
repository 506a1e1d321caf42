"""The Gymnasium environment: one seat is the caller's, and each match draws an opponent for the other."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from throwdown.agents.observer import with_mask
from throwdown.agents.shapes import parse_observation
from throwdown.envs.batch import MatchBatch
from throwdown.envs.batched_matches import BatchedMatches
from throwdown.envs.common import checked_action, observation_space
from throwdown.envs.matchmaker import WeightedDraw
from throwdown.envs.rendering import FRAMES_A_SECOND, RENDER_MODES, checked_render_mode, render_match
from throwdown.game.referee import NO_MOVE
from throwdown.game.rules import Rules, RulesLike, parse_rules
from throwdown.roster import Players


class MatchEnv(gymnasium.Env[Any, Any]):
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
        rules, self.render_mode = parse_rules(rules), checked_render_mode(render_mode)
        matches = BatchedMatches(1, rules, WeightedDraw(opponents, rules), match_bonus)
        self._batch, self._as_dict = MatchBatch(matches, parse_observation(observation, rules)), dict_observation
        self.observation_space = observation_space(self._batch.observer, rules, dict_observation)
        self.action_space = spaces.Discrete(rules.moves)

    @property
    def rules(self) -> Rules:
        return self._batch.rules

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple[Any, dict]:
        super().reset(seed=seed)
        self._batch.reset(int(self.np_random.integers(2**63)))
        return self._view(self._batch.opponent_names()[0], NO_MOVE, np.zeros(self.rules.moves, np.float32))

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict]:
        batch = self._batch
        (opponent,) = batch.opponent_names()
        endings = batch.step([checked_action(action, batch.rules)], restart=False)
        if self.render_mode == "human":
            self.render()
        observation, info = self._view(opponent, int(batch.their_moves[0]), batch.payoffs[0].copy())
        return observation, float(batch.rewards[0]), bool(endings), False, info

    def action_masks(self) -> np.ndarray:
        return self._batch.action_masks()[0]

    def render(self) -> Any:
        return render_match(self.rules, self._batch.matches.states[0], self.render_mode)

    def close(self) -> None:
        self._batch.close()

    def _view(self, opponent: str, their_move: int, payoffs: np.ndarray) -> tuple[Any, dict[str, Any]]:
        """The observation and the info."""
        features, mask = self._batch.observer.features[0].copy(), self.action_masks().view(np.int8)
        info = {"action_mask": mask, "opponent": opponent, "opponent_move": their_move, "payoffs": payoffs}
        return with_mask(features, mask.copy()) if self._as_dict else features, info
