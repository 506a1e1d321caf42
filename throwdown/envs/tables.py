"""Many matches between a learner and its opponents: who sits where, and how a round is played at one table."""

import logging
from contextlib import ExitStack
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

import numpy as np

from throwdown.compiled.jit import COMPILING, kernel
from throwdown.compiled.records import Record
from throwdown.envs.common import checked_bonus, play_round
from throwdown.envs.matchmaker import Matchmaker
from throwdown.game.entrant import Entrant
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.game.seat import Seat
from throwdown.opponents.program import CompiledEntrant, Handle, Program, next_move, opening_states
from throwdown.support.errors import InputError, require_range
from throwdown.support.seeds import SEED_BITS, seed_or_random

MAX_MATCHES = 16_384
MAX_DRAWS = 1000
LEARNER_NAME = "agent"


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
    opponent: str
    reward: float
    rounds: int
    whole: bool

    def info(self) -> dict[str, Any]:
        """As Stable-Baselines3 expects it."""
        if not self.whole:
            return {"TimeLimit.truncated": True}
        return {
            "TimeLimit.truncated": False,
            "episode": {"r": self.reward, "l": self.rounds},
            "opponent": self.opponent,
        }


class Tables:
    def __init__(
        self, count: int, rules: Rules, matchmaker: Matchmaker, match_bonus: float = 0.0, stagger: bool = False
    ) -> None:
        require_range("the number of matches", count, 1, MAX_MATCHES)
        self.rules, self.matchmaker, self.stagger = rules, matchmaker, stagger
        self.match_bonus = checked_bonus(match_bonus)
        self.states: Any = np.zeros(count, MatchState.dtype)
        """The learner's view of each match."""
        self.records: Any = np.zeros(count, Table.dtype)
        self.rng = Random(seed_or_random(None))
        self.opponents: dict[int, Opponent] = {}
        self.seats: dict[int, Seat] = {}
        """The opponents that play from Python."""
        self._opening = opening_states(rules, [0])
        self._their_moves = self.records["their_move"]
        self._have_played: set[str] = set()
        self._have_forfeited: set[str] = set()

    def __reduce__(self) -> tuple[Any, ...]:
        """Opponents in play are addresses and processes, so a copy has the same settings and empty tables."""
        return Tables, (len(self), self.rules, self.matchmaker, self.match_bonus, self.stagger), {"rng": self.rng}

    def __len__(self) -> int:
        return len(self.states)

    def reset(self, seed: int | None = None) -> None:
        if seed is not None:
            self.rng.seed(seed)
        self.clear()
        for index in range(len(self)):
            self.start_match(index)
            if self.stagger:
                self.records["cut_at"][index] = 1 + index * self.rules.rounds // len(self)

    def start_match(self, index: int) -> None:
        self.seat(index, self._free_opponent(), self.rng.getrandbits(SEED_BITS))

    def seat(self, index: int, entrant: Entrant, seed: int) -> Opponent:
        """Start a match against this opponent."""
        self._unseat(index)
        opponent = Opponent(entrant, seed)
        addresses = 0, 0, 0
        if COMPILING and isinstance(entrant, CompiledEntrant):
            opponent.program = entrant.program(self.rules, seed)
            addresses = opponent.program.addresses()
        else:
            player = opponent.cleanup.enter_context(entrant.player())
            opponent.seat = self.seats[index] = Seat(player, self.rules, LEARNER_NAME, seed)
        _lay_table(self.records, self.states, self._opening, index, addresses, seed)
        self.opponents[index] = opponent
        return opponent

    def ask(self, index: int) -> None:
        """Get a Python opponent's move, before the round is played."""
        self._their_moves[index] = self.seats[index].choose()

    def tell(self, index: int) -> None:
        """Tell a Python opponent how the round went."""
        forfeited, theirs, mine = _last_round(self.states, index)
        if not forfeited:
            self.seats[index].tell(theirs, mine)
            self._have_played.add(self.opponents[index].entrant.name)

    def end_match(self, index: int) -> Ending:
        entrant, seat = self.opponents[index].entrant, self.seats.get(index)
        reward, net, rounds, whole = _summary(self.records, self.states, index)
        if whole:
            self.matchmaker.report(entrant, net)
        self._unseat(index)
        if seat and self.states[index]["they_forfeited"]:
            self._report_forfeit(entrant.name, seat.fault)
        return Ending(entrant.name, reward, rounds, whole)

    def clear(self) -> None:
        for index in list(self.opponents):
            self._unseat(index)

    def close(self) -> None:
        self.clear()
        self.matchmaker.close()

    def _report_forfeit(self, name: str, fault: str) -> None:
        """A forfeit pays the learner for nothing that it did, so it must not pass in silence."""
        if name not in self._have_played:
            raise InputError(f'the opponent "{name}" forfeits its first round; mend it, or leave it out: {fault}')
        if name not in self._have_forfeited:
            self._have_forfeited.add(name)
            logging.getLogger("throwdown").warning('The opponent "%s" forfeited, and may again: %s', name, fault)

    def _unseat(self, index: int) -> None:
        if (opponent := self.opponents.pop(index, None)) and opponent.seat:
            del self.seats[index]
            opponent.cleanup.close()

    def _free_opponent(self) -> Entrant:
        for _ in range(MAX_DRAWS):
            entrant = self.matchmaker.draw(self.rng)
            if not (entrant.exclusive and any(other.entrant is entrant for other in self.opponents.values())):
                return entrant
        raise InputError(f'"{entrant.name}" plays one match at a time; add other opponents, or run fewer matches')


@kernel
def play_table(table: Table, state: MatchState, action: int, match_bonus: float) -> bool:
    """Play a round, and say whether it was the last."""
    if table.opponent.step:
        table.their_move = next_move(table.opponent, table.mirror)
    table.reward = play_round(state, table.mirror, action, table.their_move, match_bonus)
    table.total_reward += table.reward
    return state.over or state.played == table.cut_at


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
def _last_round(states: list[MatchState], index: int) -> tuple[bool, int, int]:
    state = states[index]
    return state.i_forfeited or state.they_forfeited, state.their_last, state.my_last


@kernel
def _summary(tables: list[Table], states: list[MatchState], index: int) -> tuple[float, float, int, bool]:
    state = states[index]
    return tables[index].total_reward, state.my_score - state.their_score, state.played, state.over
