"""The PettingZoo environments, in which both seats are the caller's."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils.conversions import parallel_to_aec_wrapper
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from throwdown.agents.observer import Observer
from throwdown.agents.shapes import parse_observation
from throwdown.compiled.jit import kernel
from throwdown.engine.match import Match
from throwdown.engine.program import opening_states
from throwdown.envs.common import (
    RENDER_MODES,
    action_mask,
    checked_action,
    checked_bonus,
    checked_render_mode,
    observation_box,
    render_match,
)
from throwdown.envs.reward import round_reward
from throwdown.game import referee
from throwdown.game.referee import MatchState
from throwdown.game.rules import RulesLike, parse_rules
from throwdown.support.errors import InputError
from throwdown.support.seeds import derive_seed, seed_or_random

FIRST, SECOND = AGENTS = "player_0", "player_1"


class ParallelMatch(ParallelEnv):
    metadata: ClassVar = {"name": "throwdown/match-v0", "render_modes": RENDER_MODES, "is_parallelizable": True}

    def __init__(
        self,
        rules: RulesLike = "classic",
        observation: str = "moves",
        match_bonus: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        self.rules, self.match_bonus = parse_rules(rules), checked_bonus(match_bonus)
        self.observation, self.render_mode = observation, checked_render_mode(render_mode)
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        self._match = Match(self.rules, seed_or_random(None))
        self._states = opening_states(self.rules, [0, 0])
        """Each seat's view, as records for the observer."""
        self._observer = Observer(parse_observation(observation, self.rules), self.rules, self._states)
        self._masks = action_mask(self.rules, 0), action_mask(self.rules, 1)
        self.observation_spaces = {agent: observation_box(self._observer) for agent in AGENTS}
        self.action_spaces = {agent: spaces.Discrete(self.rules.moves) for agent in AGENTS}

    def __reduce__(self) -> tuple[Any, ...]:
        """Copying would part the arrays from their views, so a copy is made anew, then filled in."""
        settings = self.rules, self.observation, self.match_bonus, self.render_mode
        return type(self), settings, (self.agents, self.action_spaces, self._match, self._arrays())

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.agents, self.action_spaces, self._match, arrays = state
        for own, given in zip(self._arrays(), arrays, strict=True):
            own[:] = given

    def observation_space(self, agent: str) -> spaces.Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict | None = None) -> tuple[dict, dict]:
        """The seed matters only to rules with noise."""
        self.agents = list(AGENTS)
        self._match = Match(self.rules, derive_seed(self._match.seed, "next") if seed is None else seed)
        self._states[:] = opening_states(self.rules, [0, 0])
        self._observer.start_over(0)
        self._observer.start_over(1)
        return self._observations(), self._infos()

    def step(self, actions: dict[str, Any]) -> tuple[dict, dict, dict, dict, dict]:
        if not self.agents:
            raise InputError("the match is over, or has not begun; call reset()")
        first, second = checked_action(actions.get(FIRST), self.rules), checked_action(actions.get(SECOND), self.rules)
        state = self._match.state
        lead = state.my_score - state.their_score
        if self._match.step(first, second):
            _settle_both(self._states, state.my_last, state.their_last)
            self._observer.look(0, 2)
        reward, over = round_reward(state, lead, self.match_bonus), state.over
        if over:
            self.agents = []
        if self.render_mode == "human":
            self.render()
        rewards, terminations = {FIRST: reward, SECOND: 0.0 - reward}, {FIRST: over, SECOND: over}
        return self._observations(), rewards, terminations, {FIRST: False, SECOND: False}, self._infos()

    def action_masks(self) -> dict[str, np.ndarray]:
        return {agent: info["action_mask"] for agent, info in self._infos().items()}

    def render(self) -> str | None:
        return render_match(self.rules, self._match.state, self.render_mode)

    def _arrays(self) -> list[np.ndarray]:
        return [self._states, self._observer.memories, self._observer.features]

    def _observations(self) -> dict[str, np.ndarray]:
        features = self._observer.features.copy()
        return {FIRST: features[0], SECOND: features[1]}

    def _infos(self) -> dict[str, dict[str, np.ndarray]]:
        state = self._match.state
        return {
            FIRST: {"action_mask": self._masks[state.my_sticks > 0].copy()},
            SECOND: {"action_mask": self._masks[state.their_sticks > 0].copy()},
        }


class TurnTakingMatch(parallel_to_aec_wrapper):
    """The first move is held back until the second is in, so the second player cannot see it."""

    def step(self, action: Any) -> None:
        if not self.terminations[self.agent_selection]:
            action = checked_action(action, self.env.rules)
        super().step(action)

    def action_masks(self) -> np.ndarray:
        return self.env.action_masks()[self.agent_selection]


def parallel_env(
    rules: RulesLike = "classic", observation: str = "moves", match_bonus: float = 0.0, render_mode: str | None = None
) -> ParallelMatch:
    return ParallelMatch(rules, observation, match_bonus, render_mode)


def env(
    rules: RulesLike = "classic", observation: str = "moves", match_bonus: float = 0.0, render_mode: str | None = None
) -> AECEnv:
    return OrderEnforcingWrapper(TurnTakingMatch(ParallelMatch(rules, observation, match_bonus, render_mode)))


@kernel
def _settle_both(states: list[MatchState], first: int, second: int) -> None:
    referee.settle(states[0], first, second)
    referee.settle(states[1], second, first)
