"""PettingZoo's parallel API over many matches at once, with both seats open."""

from random import Random
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from throwdown.agents.observation import Layout, Recent, observe_moves
from throwdown.agents.observer import Observer, legal_moves
from throwdown.agents.shapes import observation_for
from throwdown.compiled.jit import kernel
from throwdown.compiled.prefetch import AHEAD, prefetch
from throwdown.compiled.records import Doubles, Floats, Longs
from throwdown.engine.compiled_match import play_round
from throwdown.engine.program import both_openings
from throwdown.envs.batch import STATE_LINES
from throwdown.envs.pettingzoo_envs import AGENTS
from throwdown.envs.reward import bonus_won, is_cut_short, move_payoff
from throwdown.envs.slots import MAX_MATCHES
from throwdown.envs.spaces import checked_actions, checked_bonus, observation_space
from throwdown.game import referee
from throwdown.game.draws import DrawnRules, parse_draw
from throwdown.game.referee import NO_MOVE, MatchState
from throwdown.support.errors import InputError, require_range
from throwdown.support.seeds import SEED_BITS, seed_or_random


class ParallelBatch(ParallelEnv):
    """Spaces are those of one match. Every array has a row for each match, and is the caller's to keep."""

    metadata: ClassVar = {"name": "throwdown/batch-v0", "render_modes": []}

    def __init__(self, count: int, rules: DrawnRules, observation: str, match_bonus: float, seed: int | None) -> None:
        if not isinstance(count, int | np.integer):
            raise InputError(f"the number of matches must be a whole number, not {count!r}")
        require_range("the number of matches", count, 1, MAX_MATCHES)
        draw = parse_draw(rules)
        self.num_envs, self.rules, self.match_bonus = int(count), draw.first, checked_bonus(match_bonus)
        self.possible_agents, self.render_mode = list(AGENTS), None
        self.agents: list[str] = []
        self._sources = [source for source in draw.sources if source.example.seat != 2] or list(draw.sources)
        self._widest, self._rng = draw.widest, Random(seed_or_random(seed))
        self._states: Any = np.zeros(2 * count, MatchState.dtype)
        """The first seat's view of each match, then the second's."""
        self._observer = Observer(observation_for(observation, draw), draw.widest, self._states)
        by_seat = np.array([(source.example.moves, source.example.mirrored.moves) for source in self._sources])
        self._moves: list[int] = by_seat.max(axis=0).tolist()
        self._lacks_none = not (self.rules.has_dynamite or np.ptp(by_seat, axis=0).any())
        self._has_one_table = len(self._sources) == 1 and not self._sources[0].kind
        self.action_spaces = {agent: spaces.Discrete(moves) for agent, moves in zip(AGENTS, self._moves, strict=True)}
        self.observation_spaces = {agent: observation_space(self._observer, self.rules, False) for agent in AGENTS}

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict | None = None) -> tuple[dict, dict]:
        """Start every match."""
        if seed is not None:
            self._rng.seed(int(seed))
        self.agents = list(AGENTS)
        self._restart(self._observer.rows[: self.num_envs])
        return self._observations(), self._infos(np.full((2, self.num_envs), NO_MOVE), self._blank_payoffs())

    def step(self, actions: dict[str, Any]) -> tuple[dict, dict, dict, dict, dict]:
        """Play a round. A match that ends is replaced at once; its last observation is the info's `final_obs`."""
        if not self.agents:
            raise InputError("the matches have not begun; call reset()")
        count, observer = self.num_envs, self._observer
        first, second = (checked_actions(actions.get(AGENTS[seat]), count, self._moves[seat]) for seat in (0, 1))
        rewards, endings, thrown = np.empty((2, count)), np.zeros((2, 2, count), bool), np.empty((2, count), np.int64)
        results: Any = rewards, endings, thrown, (payoffs := self._blank_payoffs())
        seen: Any = *observer.moves_only(), observer.features
        any_ended = _play(self._states, first, second, self.match_bonus, self._has_one_table, *seen, *results)
        if observer.uses_bank:
            observer.look(0, 2 * count)
        last = self._observations()
        if any_ended:
            self._restart(np.flatnonzero(endings[0, 0] | endings[1, 0]))
        infos = self._infos(thrown, payoffs)
        for agent in AGENTS if any_ended else ():
            infos[agent]["final_obs"] = last[agent]
        observations = self._observations() if any_ended else last
        return observations, _by_agent(rewards), _by_agent(endings[0]), _by_agent(endings[1]), infos

    def _restart(self, rows: Longs) -> None:
        secrets = np.array([self._rng.getrandbits(SEED_BITS) for _ in range(len(rows))])
        # Under one set of rules, one call starts them all.
        for some in [slice(None)] if self._has_one_table else (slice(at, at + 1) for at in range(len(rows))):
            rules = self._rng.choice(self._sources).rules(self._rng.getrandbits(SEED_BITS))
            _open(self._states, both_openings(rules, [0, 0]), rows[some], secrets[some])
        self._observer.next_features(np.concatenate([rows, rows + self.num_envs]))

    def _blank_payoffs(self) -> Floats:
        return np.zeros((2, self.num_envs, max(self._moves)), np.float32)

    def _observations(self) -> dict[str, Any]:
        return _by_agent(self._observer.features.reshape(2, self.num_envs, -1).copy())

    def _infos(self, thrown: Longs, payoffs: Floats) -> dict[str, dict[str, Any]]:
        masks: np.ndarray
        if self._lacks_none:
            masks = np.ones(payoffs.shape, np.int8)
        else:
            masks = legal_moves(self._widest, self._states).view(np.int8).reshape(2, self.num_envs, -1)
        return {
            agent: {
                "action_mask": masks[seat, :, :moves],
                "opponent_move": thrown[seat],
                "payoffs": payoffs[seat, :, :moves],
            }
            for seat, (agent, moves) in enumerate(zip(AGENTS, self._moves, strict=True))
        }


def parallel_batch(
    n: int, rules: DrawnRules = "classic", observation: str = "moves", match_bonus: float = 0.0, seed: int | None = None
) -> ParallelBatch:
    """Many matches at once, with both seats open: PettingZoo's parallel API, with a row for each match in every array.

    Args:
        n: The number of matches.
        rules: A rule set, a bundled game or a game file; or a list or `generated:moves=5`, to draw each match's.
        observation: What each seat sees, such as `moves:n=5` or `predictors`.
        match_bonus: Added to the last reward of a won match, and taken from that of a lost one.
        seed: For noise, chance endings and drawn rules, until a reset gives another.
    """
    return ParallelBatch(n, rules, observation, match_bonus, seed)


def _by_agent(seats: np.ndarray) -> dict[str, Any]:
    return {AGENTS[0]: seats[0], AGENTS[1]: seats[1]}


@kernel
def _open(states: list[MatchState], openings: list[MatchState], rows: Longs, secrets: Longs) -> None:
    for place, row in enumerate(rows):
        states[row] = openings[0]
        states[row + len(states) // 2] = openings[1]
        states[row].noise_seed = secrets[place]


@kernel
def _play(
    states: list[MatchState],
    first: Longs,
    second: Longs,
    match_bonus: float,
    has_one_table: bool,
    layouts: list[Layout],
    recents: list[Recent],
    features: Floats,
    rewards: Doubles,
    endings: np.ndarray,
    thrown: Longs,
    payoffs: Floats,
) -> bool:
    """Play a round of every match, and say whether any ended. `endings` are terminations, then truncations."""
    count, any_ended = len(first), False
    for row in range(count):
        prefetch(states[min(row + AHEAD, count - 1)], STATE_LINES)
        prefetch(states[min(row + AHEAD, count - 1) + count], STATE_LINES)
        state, mirror = states[row], states[row + count]
        before, sticks, pot = (
            (referee.utility(state), referee.utility(mirror)),
            (state.my_sticks, state.their_sticks),
            state.pot,
        )
        play_round(state, mirror, first[row], second[row])
        any_ended, forfeited = any_ended or state.over, state.i_forfeited or state.they_forfeited
        for seat in range(2):
            own, place = states[row + seat * count], row + seat * count
            rewards[seat, row] = referee.utility(own) - before[seat] + bonus_won(own, match_bonus)
            thrown[seat, row] = theirs = NO_MOVE if forfeited else own.their_last
            table = states[seat * count] if has_one_table else own
            for move in range(own.moves):
                payoffs[seat, row, move] = move_payoff(table, move, theirs, pot, sticks[seat])
            if len(recents):
                observe_moves(layouts[0], recents[place], own, 0, features[place])
            if state.over:
                endings[int(is_cut_short(state, layouts[0].has_replies)), seat, row] = True
    return any_ended
