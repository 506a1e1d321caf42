"""The PettingZoo environments, in which both seats are the caller's."""

import copy
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils.conversions import parallel_to_aec_wrapper
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from throwdown.agents.observer import Observer, with_mask
from throwdown.agents.shapes import parse_observation
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Floats
from throwdown.engine.match import Match
from throwdown.engine.program import both_openings
from throwdown.envs.rendering import FRAMES_A_SECOND, RENDER_MODES, checked_render_mode, render_match
from throwdown.envs.reward import bonus_won, is_cut_short, move_payoff
from throwdown.envs.spaces import action_mask, checked_action, checked_bonus, feature_box, observation_space
from throwdown.game import referee
from throwdown.game.draws import is_generated
from throwdown.game.referee import NO_MOVE, MatchState
from throwdown.game.rules import Rules, RulesLike, parse_rules
from throwdown.support.errors import InputError
from throwdown.support.seeds import derive_seed, seed_or_random

FIRST, SECOND = AGENTS = "player_0", "player_1"


class ParallelMatch(ParallelEnv):
    metadata: ClassVar = {
        "name": "throwdown/match-v0",
        "render_modes": RENDER_MODES,
        "render_fps": FRAMES_A_SECOND,
        "is_parallelizable": True,
    }

    def __init__(
        self,
        rules: RulesLike = "classic",
        observation: str = "moves",
        match_bonus: float = 0.0,
        render_mode: str | None = None,
        dict_observation: bool = False,
    ) -> None:
        if isinstance(rules, list | tuple) or is_generated(rules):
            raise InputError("only a batch draws its rules for each match; use parallel_batch")
        rules, self.match_bonus = parse_rules(rules).seatings[0], checked_bonus(match_bonus)
        self.observation, self.render_mode = observation, checked_render_mode(render_mode)
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        self._match, self._as_dict = Match(rules, seed_or_random(None)), dict_observation
        self._states = both_openings(rules, [0, 0])
        """Each seat's view, as records for the observer."""
        self._observer = Observer(parse_observation(observation, rules), rules, self._states)
        seats = dict(zip(AGENTS, (rules, rules.mirrored), strict=True))
        self._moves = rules.moves, rules.mirrored.moves
        self._masks = [(action_mask(own, 0), action_mask(own, 1)) for own in seats.values()]
        self.observation_spaces = {
            agent: observation_space(self._observer, own, dict_observation, moves=own.moves)
            for agent, own in seats.items()
        }
        self.action_spaces = {agent: spaces.Discrete(own.moves) for agent, own in seats.items()}
        self.state_space = feature_box(self._observer.features.size)

    def __reduce__(self) -> tuple[Any, ...]:
        """Copying would part the arrays from their views, so a copy is made anew, then filled in."""
        settings = self.rules, self.observation, self.match_bonus, self.render_mode, self._as_dict
        return type(self), settings, (self.agents, self.action_spaces, self._match, self._arrays())

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        # Even a shallow copy needs a match of its own, or stepping one would put the other's arrays out of step.
        self.agents, self.action_spaces, self._match = copy.deepcopy(state[:3])
        for own, given in zip(self._arrays(), state[3], strict=True):
            own[:] = given

    @property
    def rules(self) -> Rules:
        """They cannot be set: the observer's arrays are sized for them."""
        return self._match.rules

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict | None = None) -> tuple[dict, dict]:
        """Start a match. The seed matters only to rules with noise or a chance ending."""
        self.agents = list(AGENTS)
        self._match = Match(self.rules, derive_seed(self._match.seed, "next") if seed is None else seed)
        self._states[:] = both_openings(self.rules, [0, 0])
        self._observer.start_over(0)
        self._observer.start_over(1)
        return self._observations(), self._infos(NO_MOVE, NO_MOVE, np.zeros((2, max(self._moves)), np.float32))

    def step(self, actions: dict[str, Any]) -> tuple[dict, dict, dict, dict, dict]:
        moves, state = self._moves, self._match.state
        if state.over or not self.agents:
            raise InputError("the match is over, or has not begun; call reset()")
        first, second = checked_action(actions.get(FIRST), moves[0]), checked_action(actions.get(SECOND), moves[1])
        before, payoffs = self._utilities(), np.zeros((2, max(moves)), np.float32)
        if self._match.step(first, second):
            first, second = state.my_last, state.their_last
            _settle_both(self._states, first, second, payoffs)
            self._observer.look(0, 2)
        else:
            first = second = NO_MOVE
        after, bonus, over = self._utilities(), bonus_won(state, self.match_bonus), state.over
        if over:
            self.agents = []
        if self.render_mode == "human":
            self.render()
        rewards = {FIRST: after[0] - before[0] + bonus, SECOND: after[1] - before[1] - bonus}
        cut = over and is_cut_short(state, self._observer.observation.replies)
        terminations, infos = {FIRST: over and not cut, SECOND: over and not cut}, self._infos(first, second, payoffs)
        return self._observations(), rewards, terminations, {FIRST: cut, SECOND: cut}, infos

    def state(self) -> np.ndarray:
        """Both seats' observations, end to end, for a critic that sees the whole match."""
        return self._observer.features.flatten()

    def action_masks(self) -> dict[str, np.ndarray]:
        return dict(zip(AGENTS, self._both_masks(), strict=True))

    def render(self) -> Any:
        return render_match(self.rules, self._match.state, self.render_mode)

    def _utilities(self) -> tuple[float, float]:
        state = self._match.state
        return referee.utility(state), referee.utility_of(state.pays_both, state.their_score, state.my_score)

    def _arrays(self) -> list[np.ndarray]:
        return [self._states, self._observer.memories, self._observer.features]

    def _both_masks(self) -> tuple[np.ndarray, np.ndarray]:
        state = self._match.state
        return self._masks[0][state.my_sticks > 0].copy(), self._masks[1][state.their_sticks > 0].copy()

    def _observations(self) -> dict[str, Any]:
        features = self._observer.features.copy()
        if self._as_dict:
            return dict(zip(AGENTS, map(with_mask, features, self._both_masks()), strict=True))
        return {FIRST: features[0], SECOND: features[1]}

    def _infos(self, first: int, second: int, payoffs: np.ndarray) -> dict[str, dict[str, Any]]:
        """Numbers only, and the same keys after a reset as after a step: TorchRL makes tensors of them."""
        firsts = {"opponent_move": second, "payoffs": payoffs[0, : self._moves[0]]}
        seconds = {"opponent_move": first, "payoffs": payoffs[1, : self._moves[1]]}
        # TorchRL also fails on a mask that is in both the observation and the info.
        if not self._as_dict:
            firsts["action_mask"], seconds["action_mask"] = self._both_masks()
        return {FIRST: firsts, SECOND: seconds}


class TurnTakingMatch(parallel_to_aec_wrapper):
    """The AEC environment. The first move is held back until the second is in, so the second player cannot see it."""

    def step(self, action: Any) -> None:
        if not (self.terminations[self.agent_selection] or self.truncations[self.agent_selection]):
            action = checked_action(action, int(self.action_space(self.agent_selection).n))
        super().step(action)

    def action_masks(self) -> np.ndarray:
        return self.env.action_masks()[self.agent_selection]


def parallel_env(
    rules: RulesLike = "classic",
    observation: str = "moves",
    match_bonus: float = 0.0,
    render_mode: str | None = None,
    dict_observation: bool = False,
) -> ParallelMatch:
    """A PettingZoo environment in which both seats move at once.

    Args:
        rules: A rule set's name, a game file or a `Rules`.
        observation: What each seat sees, such as `moves:n=5` or `predictors`.
        match_bonus: Added to the last reward of a won match, and taken from that of a lost one.
        render_mode: `ansi`, `human` or `rgb_array`.
        dict_observation: Give each observation together with its action mask.
    """
    return ParallelMatch(rules, observation, match_bonus, render_mode, dict_observation)


def env(
    rules: RulesLike = "classic",
    observation: str = "moves",
    match_bonus: float = 0.0,
    render_mode: str | None = None,
    dict_observation: bool = False,
) -> AECEnv:
    """`parallel_env` in PettingZoo's AEC form, with the same arguments. The second seat cannot see the first's move."""
    parallel = ParallelMatch(rules, observation, match_bonus, render_mode, dict_observation)
    return OrderEnforcingWrapper(TurnTakingMatch(parallel))


@kernel
def _settle_both(states: list[MatchState], first: int, second: int, payoffs: Floats) -> None:
    for seat, (mine, theirs) in enumerate(((first, second), (second, first))):
        state = states[seat]
        for move in range(state.moves):
            payoffs[seat, move] = move_payoff(state, move, theirs, state.pot, state.my_sticks)
        referee.settle(state, mine, theirs)
