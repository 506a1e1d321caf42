"""Hundreds of matches against opponents, stepped in one compiled call."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

import numpy as np

from throwdown.agents.observer import Observer
from throwdown.agents.shapes import Observation
from throwdown.compiled.jit import COMPILING, kernel
from throwdown.compiled.records import Floats, Longs, Record
from throwdown.envs.common import play_round
from throwdown.envs.matchmaker import Matchmaker
from throwdown.game import referee
from throwdown.game.entrant import Entrant
from throwdown.game.referee import DYNAMITE, MatchState
from throwdown.game.rules import Rules
from throwdown.game.seat import Seat
from throwdown.opponents.program import CompiledEntrant, Handle, Program, next_move
from throwdown.support.errors import InputError, require_range
from throwdown.support.seeds import SEED_BITS, seed_or_random
from throwdown.support.threads import Crew

MAX_MATCHES = 16_384
MAX_DRAWS = 1000
LEARNER_NAME = "agent"
CLASSIC_GAINS = np.array([[referee.outcome_of(mine, theirs) for theirs in range(3)] for mine in range(3)], np.float32)


class Table(Record):
    """The opponent's side of one match, and what the learner has had from it."""

    opponent: Handle
    """All zero for a Python player, whose move is put in `their_move` beforehand."""
    their_move: int
    cut_at: int
    """The round at which a staggered first match stops; 0 for a whole match."""
    reward: float
    total_reward: float
    mirror: MatchState


@dataclass
class Opponent:
    entrant: Entrant
    seed: int
    program: Program | None = None
    seat: Seat | None = None
    cleanup: ExitStack = field(default_factory=ExitStack)


class Ending(NamedTuple):
    index: int
    opponent: str
    reward: float
    rounds: int
    whole: bool
    bonus: float
    last_observation: Floats


class MatchBatch:
    """A finished match gives way to a new one on the same step. The arrays are reused from step to step."""

    def __init__(
        self,
        count: int,
        rules: Rules,
        observation: Observation,
        matchmaker: Matchmaker,
        match_bonus: float = 0.0,
        stagger: bool = False,
        workers: int = 1,
    ) -> None:
        require_range("the number of matches", count, 1, MAX_MATCHES)
        self.rules, self.matchmaker, self.match_bonus, self.stagger = rules, matchmaker, float(match_bonus), stagger
        self.states: Any = np.zeros(count, MatchState.dtype)
        self.tables: Any = np.zeros(count, Table.dtype)
        self.observer = Observer(observation, rules, self.states)
        self.rewards = self.tables["reward"]
        self.their_moves = np.zeros(count, np.int64)
        self.rng = Random(seed_or_random(None))
        self.opponents: dict[int, Opponent] = {}
        self._seats: dict[int, Seat] = {}
        self._opening = np.array([MatchState.new(**rules.opening())], MatchState.dtype)
        self._crew = Crew(workers)
        self._parts = self._crew.split(count)

    def reset(self, seed: int | None = None) -> None:
        if seed is not None:
            self.rng.seed(seed)
        for index in range(len(self.states)):
            self.unseat(index)
        for index in range(len(self.states)):
            self._start_match(index)
            if self.stagger:
                self.tables["cut_at"][index] = 1 + index * self.rules.rounds // len(self.states)

    def step(self, actions: Any, restart: bool = True) -> list[Ending]:
        actions = self._checked(actions)
        for index, seat in self._seats.items():
            self.tables["their_move"][index] = seat.choose()
        ended = self._crew.map(lambda part: self._step_part(actions, *part), self._parts)
        if self._seats:
            self._tell_seats()
        return [self._end_match(int(index), restart) for indices in ended for index in indices]

    def action_masks(self) -> np.ndarray:
        masks = np.ones((len(self.states), self.rules.moves), bool)
        if self.rules.has_dynamite:
            masks[:, DYNAMITE] = self.states["my_sticks"] > 0
        return masks

    def gains(self) -> np.ndarray | None:
        """For each match, what my move gains against theirs in the coming round, with sticks priced.

        None under Dynamite with the "moves" observation, which does not solve the equilibrium.
        """
        moves = self.rules.moves
        if self.observer.uses_bank:
            return self.observer.memories["stakes"]["gain"][:, :moves, :moves].astype(np.float32)
        return None if moves > 3 else self.states["pot"].astype(np.float32)[:, None, None] * CLASSIC_GAINS

    def seat(self, index: int, entrant: Entrant, seed: int) -> Opponent:
        """Put an opponent at a table, at the start of a match."""
        self.unseat(index)
        opponent = self.opponents[index] = Opponent(entrant, seed)
        addresses = 0, 0, 0
        if COMPILING and isinstance(entrant, CompiledEntrant):
            opponent.program = entrant.program(self.rules, seed)
            addresses = opponent.program.addresses()
        else:
            player = opponent.cleanup.enter_context(entrant.player())
            opponent.seat = self._seats[index] = Seat(player, self.rules, LEARNER_NAME, seed)
        _lay_table(self.tables, self.states, self._opening, index, addresses, seed)
        return opponent

    def unseat(self, index: int) -> None:
        if (opponent := self.opponents.pop(index, None)) and opponent.seat:
            del self._seats[index]
            opponent.cleanup.close()

    def close(self) -> None:
        entrants = {opponent.entrant for opponent in self.opponents.values()}
        for index in list(self.opponents):
            self.unseat(index)
        for entrant in entrants:
            entrant.close()
        self._crew.close()

    def _checked(self, actions: Any) -> Longs:
        if len(self.opponents) < len(self.states):
            raise InputError("the matches have not begun; call reset()")
        actions = np.asarray(actions)
        if actions.shape != self.states.shape or actions.dtype.kind not in "iu":
            raise InputError(
                f"expected {len(self.states)} whole numbers as actions, not {actions.dtype}{actions.shape}"
            )
        actions = np.ascontiguousarray(actions, np.int64)
        if actions.view(np.uint64).max() >= self.rules.moves:
            stranger = actions[(actions < 0) | (actions >= self.rules.moves)][0]
            raise InputError(f"an action must be a whole number from 0 to {self.rules.moves - 1}, not {stranger}")
        return actions

    def _step_part(self, actions: Longs, start: int, stop: int) -> Longs:
        ended = np.empty(stop - start, np.int64)
        count = _play(self.tables, self.states, actions, self.their_moves, self.match_bonus, start, stop, ended)
        self.observer.look(start, stop)
        return ended[:count]

    def _tell_seats(self) -> None:
        mine, theirs = self.states["my_last"].tolist(), self.states["their_last"].tolist()
        forfeited = (self.states["i_forfeited"] | self.states["they_forfeited"]).tolist()
        for index, seat in self._seats.items():
            if not forfeited[index]:
                seat.tell(theirs[index], mine[index])

    def _start_match(self, index: int) -> None:
        self.unseat(index)
        self.seat(index, self._free_opponent(), self.rng.getrandbits(SEED_BITS))
        self.observer.start_over(index)

    def _free_opponent(self) -> Entrant:
        for _ in range(MAX_DRAWS):
            entrant = self.matchmaker.draw(self.rng)
            if not (entrant.exclusive and any(other.entrant is entrant for other in self.opponents.values())):
                return entrant
        raise InputError(f'"{entrant.name}" plays one match at a time; add other opponents, or run fewer matches')

    def _end_match(self, index: int, restart: bool) -> Ending:
        entrant = self.opponents[index].entrant
        reward, net, rounds, whole = _summary(self.tables, self.states, index)
        ending = Ending(index, entrant.name, reward, rounds, whole, reward - net, self.observer.features[index].copy())
        if whole:
            self.matchmaker.report(entrant, net)
        if restart:
            self._start_match(index)
        else:
            self.unseat(index)
        return ending


@kernel
def _lay_table(
    tables: list[Table],
    states: list[MatchState],
    opening: list[MatchState],
    index: int,
    addresses: tuple[int, int, int],
    seed: int,
) -> None:
    table = tables[index]
    table.opponent.step, table.opponent.settings, table.opponent.memory = addresses
    states[index] = opening[0]
    table.mirror = opening[0]
    table.mirror.random_state, table.total_reward, table.cut_at = np.uint64(seed), 0.0, 0


@kernel
def _play(
    tables: list[Table],
    states: list[MatchState],
    actions: Longs,
    their_moves: Longs,
    match_bonus: float,
    start: int,
    stop: int,
    ended: Longs,
) -> int:
    """Play a round at each of these tables. Lists the matches that ended, and gives their number."""
    count = 0
    for index in range(start, stop):
        table, state = tables[index], states[index]
        if table.opponent.step:
            table.their_move = next_move(table.opponent, table.mirror)
        their_moves[index] = referee.counted_as(state, table.their_move, state.their_sticks)
        table.reward = play_round(state, table.mirror, actions[index], table.their_move, match_bonus)
        table.total_reward += table.reward
        if state.over or state.played == table.cut_at:
            ended[count] = index
            count += 1
    return count


@kernel
def _summary(tables: list[Table], states: list[MatchState], index: int) -> tuple[float, float, int, bool]:
    state = states[index]
    return tables[index].total_reward, state.my_score - state.their_score, state.played, state.over
