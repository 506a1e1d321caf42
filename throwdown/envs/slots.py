"""Many matches between a learner and its opponents: who plays in which slot, and how a round is played in one."""

import logging
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple, NoReturn

import numpy as np

from throwdown.agents.entrant import AgentEntrant, AgentPlayer
from throwdown.compiled.jit import COMPILING, kernel
from throwdown.compiled.records import Longs, Record
from throwdown.engine.compiled_match import play_round
from throwdown.engine.program import (
    CompiledEntrant,
    Handle,
    Program,
    both_openings,
    describe_illegal,
    next_move,
)
from throwdown.engine.seat import Seat
from throwdown.envs.matchmaker import Matchmaker
from throwdown.envs.reward import bonus_won, is_cut_short, is_void
from throwdown.envs.spaces import checked_bonus
from throwdown.game import referee
from throwdown.game.draws import RulesDraw
from throwdown.game.entrant import Entrant
from throwdown.game.player import InvalidMove
from throwdown.game.referee import MatchState
from throwdown.game.rules import MAX_ROUNDS, Rules
from throwdown.support.errors import InputError, require_range
from throwdown.support.seeds import SEED_BITS, seed_or_random


class PolicyGroup:
    def __init__(self, name: str, seats: Any, count: int) -> None:
        """`seats` come from the entrant. They watch all `count` matches, and choose in any rows."""
        self._name, self._seats = name, seats
        self._playing, self.rows = np.zeros(count, bool), np.zeros(0, np.int64)

    def set_playing(self, index: int, playing: bool) -> None:
        self._playing[index] = playing
        self.rows = self._playing.nonzero()[0]

    def choose(self, rows: Longs) -> Longs:
        try:
            return self._seats.choose(rows)
        except (InputError, InvalidMove) as error:
            raise InputError(f'the opponent "{self._name}" cannot play: {error}') from error


MAX_MATCHES = 16_384
MAX_DRAWS = 1000
LEARNER_NAME = "agent"


class MatchSlot(Record):
    """The opponent's side of one match, and what the learner has had from it."""

    opponent: Handle
    """All zero for an opponent that is not compiled, whose move is put in `their_move` beforehand."""
    their_move: int
    cut_at: int
    """The round at which a staggered first match stops; 0 for a whole match."""
    reward: float
    total_reward: float
    mirror: MatchState


class BatchedOpponent(Entrant):
    """An opponent that the trainer steps itself, many matches at once, by writing `their_move`."""

    def player(self) -> NoReturn:
        raise InputError(f'"{self.name}" plays only inside the trainer')


@dataclass
class Opponent:
    entrant: Entrant
    seed: int
    source: int
    """Which of the draw's sources gave the match's rules."""
    rules: Rules
    """As the opponent has them."""
    program: Program | None = None
    seat: Seat | None = None
    group: PolicyGroup | None = None
    cleanup: ExitStack = field(default_factory=ExitStack)


class MatchEnd(NamedTuple):
    opponent: str
    reward: float
    rounds: int
    counts: bool
    """Whether its return says anything, as that of a staggered first match or a void one does not."""
    truncated: bool

    def info(self) -> dict[str, Any]:
        """As Stable-Baselines3 expects it."""
        if not self.counts:
            return {"TimeLimit.truncated": True}
        return {
            "TimeLimit.truncated": self.truncated,
            "episode": {"r": self.reward, "l": self.rounds},
            "opponent": self.opponent,
        }


class BatchedMatches:
    def __init__(
        self,
        count: int,
        draw: RulesDraw,
        matchmaker: Matchmaker,
        match_bonus: float = 0.0,
        stagger: bool = False,
        group_policies: bool = False,
    ) -> None:
        """With `group_policies`, a policy plays all its matches in one call. A checkpoint can store only seats."""
        require_range("the number of matches", count, 1, MAX_MATCHES)
        self.draw, self.matchmaker, self.stagger, self.group_policies = draw, matchmaker, stagger, group_policies
        self.match_bonus = checked_bonus(match_bonus)
        self.states: Any = np.zeros(count, MatchState.dtype)
        """The learner's view of each match."""
        self.slots: Any = np.zeros(count, MatchSlot.dtype)
        self.rng = Random(seed_or_random(None))
        self.own_rngs: dict[int, Random] = {}
        """For the slots that were given seeds of their own."""
        self.round_limit = 0
        """The round at which every match is cut short; 0 for none."""
        self.opponents: dict[int, Opponent] = {}
        self.names = np.full(count, "", object)
        self.seats: dict[int, Seat] = {}
        """The opponents that play from Python, a match at a time."""
        self._groups: dict[int, PolicyGroup] = {}
        """By the entrant's `id`."""
        self._openings = [both_openings(source.example, [0, 0]) for source in draw.sources]
        self._their_moves, self._steps = self.slots["their_move"], self.slots["opponent"]["step"]
        self._have_played: set[str] = set()
        self._have_forfeited: set[str] = set()

    def __reduce__(self) -> tuple[Any, ...]:
        """Opponents in play are addresses and processes, so a copy has the same settings and no matches."""
        return (
            BatchedMatches,
            (len(self), self.draw, self.matchmaker, self.match_bonus, self.stagger, self.group_policies),
            {"rng": self.rng, "own_rngs": self.own_rngs, "round_limit": self.round_limit},
        )

    def __len__(self) -> int:
        return len(self.states)

    def reset(self, seed: int | None = None) -> None:
        if seed is not None:
            self.rng.seed(seed)
        self.clear()
        for index in range(len(self)):
            self.start_match(index)
            if self.stagger:
                rounds = min(self.opponents[index].rules.rounds, self.round_limit or MAX_ROUNDS)
                self.slots["cut_at"][index] = 1 + index * rounds // len(self)

    def start_match(self, index: int) -> None:
        rng, sources = self.own_rngs.get(index, self.rng), len(self.draw.sources)
        source = rng.randrange(sources) if sources > 1 else 0
        self._unseat(index)
        if self.seat(index, self._free_opponent(rng, source), rng.getrandbits(SEED_BITS), source).rules.has_chance:
            self.states["noise_seed"][index] = rng.getrandbits(SEED_BITS)
        if self.round_limit:
            self.slots["cut_at"][index] = self.round_limit

    def seat(self, index: int, entrant: Entrant, seed: int, source: int) -> Opponent:
        """Start a match against this opponent."""
        self._unseat(index)
        rules = self.draw.sources[source].rules(seed)
        openings = both_openings(rules, [0, 0]) if self.draw.sources[source].kind else self._openings[source]
        opponent = Opponent(entrant, seed, source, rules.mirrored)
        addresses = 0, 0, 0
        if COMPILING and isinstance(entrant, CompiledEntrant):
            opponent.program = entrant.program(opponent.rules, seed)
            addresses = opponent.program.addresses()
        elif group := self._group_of(entrant, seed):
            opponent.group = group
            group.set_playing(index, True)
        elif not isinstance(entrant, BatchedOpponent):
            # Outside a contest, a graph is trusted as one's own model is, and needs no process for each match.
            opened = nullcontext(AgentPlayer(entrant)) if isinstance(entrant, AgentEntrant) else entrant.player()
            player = opponent.cleanup.enter_context(opened)
            opponent.seat = self.seats[index] = Seat(player, opponent.rules, LEARNER_NAME, seed)
        _open_slot(self.slots, self.states, openings, index, addresses, seed)
        self.opponents[index], self.names[index] = opponent, entrant.name
        return opponent

    def ask(self, index: int) -> None:
        """Get a Python opponent's move, before the round is played."""
        group = self.opponents[index].group
        self._their_moves[index] = group.choose(np.array([index]))[0] if group else self.seats[index].choose()

    def ask_all(self) -> None:
        for index, seat in self.seats.items():
            self._their_moves[index] = seat.choose()
        for group in self._groups.values():
            self._their_moves[group.rows] = group.choose(group.rows)

    def tell_all(self) -> None:
        for index in self.seats:
            self.tell(index)

    def tell(self, index: int) -> None:
        """Tell a Python opponent how the round went. A group reads it from its mirrors."""
        forfeited, theirs, mine = _last_round(self.states, index)
        if not forfeited and index in self.seats:
            self.seats[index].tell(theirs, mine)
            self._have_played.add(self.opponents[index].entrant.name)

    def end_match(self, index: int, hides_length: bool) -> MatchEnd:
        opponent = self.opponents[index]
        reward, utility, rounds, whole, truncated = _summary(self.slots, self.states, index, hides_length)
        if whole:
            self.matchmaker.report(opponent.entrant, utility)
        self._unseat(index)
        if (opponent.seat or opponent.group) and self.states[index]["they_forfeited"]:
            fault = opponent.seat.fault if opponent.seat else describe_illegal(self._their_moves[index], opponent.rules)
            self._report_forfeit(opponent.entrant.name, fault, rounds)
        return MatchEnd(opponent.entrant.name, reward, rounds, whole, truncated)

    def clear(self) -> None:
        for index in list(self.opponents):
            self._unseat(index)

    def close(self) -> None:
        self.clear()
        self.matchmaker.close()

    def _report_forfeit(self, name: str, fault: str, rounds: int) -> None:
        """A forfeit pays the learner for nothing that it did, so it must not pass in silence."""
        if not rounds and name not in self._have_played:
            raise InputError(f'the opponent "{name}" forfeits its first round; mend it, or leave it out: {fault}')
        if name not in self._have_forfeited:
            self._have_forfeited.add(name)
            logging.getLogger("throwdown").warning('The opponent "%s" forfeited, and may again: %s', name, fault)

    def require_in_play(self, but_for: int = 0) -> None:
        if len(self.opponents) + but_for < len(self):
            raise InputError("the match is over, has not begun, or was left behind by copying; call reset()")

    def _unseat(self, index: int) -> None:
        # The program is about to be freed, so no kernel may reach it by address.
        self._steps[index] = 0
        opponent = self.opponents.pop(index, None)
        if opponent and opponent.seat:
            del self.seats[index]
            opponent.cleanup.close()
        elif opponent and opponent.group:
            opponent.group.set_playing(index, False)
            if not len(opponent.group.rows):
                del self._groups[id(opponent.entrant)]

    def _group_of(self, entrant: Any, seed: int) -> PolicyGroup | None:
        is_new = self.group_policies and id(entrant) not in self._groups and hasattr(entrant, "seats")
        if is_new and (seats := entrant.seats(self.draw.widest.mirrored, self.slots["mirror"], seed)):
            self._groups[id(entrant)] = PolicyGroup(entrant.name, seats, len(self))
        return self._groups.get(id(entrant))

    def _free_opponent(self, rng: Random, source: int) -> Entrant:
        for _ in range(MAX_DRAWS):
            entrant = self.matchmaker.draw(rng, source)
            if not (entrant.exclusive and any(other.entrant is entrant for other in self.opponents.values())):
                return entrant
        raise InputError(f'"{entrant.name}" plays one match at a time; add other opponents, or run fewer matches')


@kernel
def play_slot(slot: MatchSlot, state: MatchState, action: int, match_bonus: float) -> bool:
    """Play a round, and say whether it was the last."""
    if slot.opponent.step:
        slot.their_move = next_move(slot.opponent, slot.mirror)
    before = referee.utility(state)
    play_round(state, slot.mirror, action, slot.their_move)
    slot.reward = 0 if is_void(state) else referee.utility(state) - before + bonus_won(state, match_bonus)
    slot.total_reward += slot.reward
    return state.over or state.played == slot.cut_at


@kernel
def thrown_move(slot: MatchSlot, state: MatchState) -> int:
    """The opponent's move in the round just played; NO_MOVE if it forfeited or gave an invalid one."""
    gave_move = 0 <= slot.their_move < state.their_moves and not (state.i_forfeited or state.they_forfeited)
    return state.their_last if gave_move else referee.NO_MOVE


@kernel
def _open_slot(
    matches: list[MatchSlot],
    states: list[MatchState],
    opening: list[MatchState],
    index: int,
    addresses: tuple[int, int, int],
    seed: int,
) -> None:
    slot = matches[index]
    slot.opponent.step, slot.opponent.settings, slot.opponent.memory = addresses
    states[index] = opening[0]
    slot.mirror = opening[1]
    slot.mirror.random_state, slot.total_reward, slot.cut_at = np.uint64(seed), 0.0, 0


@kernel
def _last_round(states: list[MatchState], index: int) -> tuple[bool, int, int]:
    state = states[index]
    return state.i_forfeited or state.they_forfeited, state.their_last, state.my_last


@kernel
def _summary(
    matches: list[MatchSlot], states: list[MatchState], index: int, hides_length: bool
) -> tuple[float, float, int, bool, bool]:
    state = states[index]
    whole, truncated = state.over and not is_void(state), is_cut_short(state, hides_length)
    return matches[index].total_reward, referee.utility(state) / state.scale, state.played, whole, truncated
