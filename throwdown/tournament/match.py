"""One match."""

import functools
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import numpy as np

from throwdown.compiled.jit import COMPILING, kernel
from throwdown.compiled.records import Bytes
from throwdown.game import referee
from throwdown.game.entrant import Entrant
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules, parse_rules
from throwdown.game.seat import Seat
from throwdown.opponents.program import CompiledEntrant, Handle, next_move
from throwdown.roster import PlayerLike, resolve_one, told_apart
from throwdown.support.errors import InputError
from throwdown.support.seeds import derive_seed, seed_or_random
from throwdown.tournament.result import MatchResult

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

MAX_REASON_LENGTH = 4000


def play_match(
    first: PlayerLike,
    second: PlayerLike,
    rules: Rules | str = "classic",
    seed: int | None = None,
    options: "LoadOptions | None" = None,
) -> MatchResult:
    """One match between any two players. The seed of a tournament's match plays that match again."""
    rules = parse_rules(rules)
    one, other = told_apart([resolve_one(player, rules, options) for player in (first, second)])
    require_separate(one, other)
    with ExitStack() as stack:
        stack.callback(one.close)
        stack.callback(other.close)
        return run_match(one, other, rules, seed_or_random(seed))


def require_separate(first: Entrant, second: Entrant) -> None:
    if first.exclusive and second.exclusive and first.fingerprint() == second.fingerprint():
        raise InputError(f'"{first.name}" plays one match at a time, so it cannot play itself; list it once')


def run_match(first: Entrant, second: Entrant, rules: Rules, seed: int) -> MatchResult:
    """One match between entrants that are known to fit the rules. It leaves them warm for the next."""
    seeds = derive_seed(seed, "seat", 0), derive_seed(seed, "seat", 1)
    moves = np.zeros((2, rules.rounds), np.int8)
    if COMPILING and isinstance(first, CompiledEntrant) and isinstance(second, CompiledEntrant):
        state, faults = _play_programs((first, second), rules, seeds, moves)
    else:
        state, faults = _play_seats((first, second), rules, seeds, moves)
    outcome = referee.match_outcome(state)
    both_lost = state.i_forfeited and state.they_forfeited
    return MatchResult(
        players=(first.name, second.name),
        rounds=state.played,
        score=(float(state.my_score), float(state.their_score)),
        wins=(state.my_wins, state.their_wins),
        winner=None if both_lost or outcome == referee.DRAW else int(outcome == referee.LOSE),
        faults=(faults[0] if state.i_forfeited else None, faults[1] if state.they_forfeited else None),
        seed=seed,
        moves=(moves[0, : state.played].tobytes(), moves[1, : state.played].tobytes()),
    )


def compile_kernels(entrant: Entrant, rules: Rules) -> None:
    """Put what a built-in player's matches need in the cache, so that workers do not each compile it."""
    if not COMPILING:
        return
    if isinstance(entrant, CompiledEntrant) or entrant.format == "zoo":
        with entrant.player() as player:
            seat = Seat(player, rules, entrant.name, seed=0)
            seat.choose()
            seat.tell(referee.ROCK, referee.ROCK)
    if isinstance(entrant, CompiledEntrant):
        _play_programs((entrant, entrant), rules, (0, 1), np.zeros((2, 1), np.int8))


def _play_seats(
    entrants: tuple[Entrant, Entrant], rules: Rules, seeds: tuple[int, int], moves: Bytes
) -> tuple[MatchState, list[str]]:
    state = rules.new_state()
    with ExitStack() as stack:
        first, second = (
            Seat(stack.enter_context(entrant.player()), rules, opponent.name, seed)
            for entrant, opponent, seed in zip(entrants, entrants[::-1], seeds, strict=True)
        )
        while not state.over:
            referee.score_round(state, first.choose(), second.choose())
            if state.i_forfeited or state.they_forfeited:
                break
            moves[0, state.played - 1], moves[1, state.played - 1] = state.my_last, state.their_last
            first.tell(state.my_last, state.their_last)
            second.tell(state.their_last, state.my_last)
    return state, [seat.fault[:MAX_REASON_LENGTH] for seat in (first, second)]


def _play_programs(
    entrants: tuple[CompiledEntrant, CompiledEntrant], rules: Rules, seeds: tuple[int, int], moves: Bytes
) -> tuple[MatchState, list[str]]:
    programs = entrants[0].program(rules, seeds[0]), entrants[1].program(rules, seeds[1])
    handles: Any = np.array([program.addresses() for program in programs], Handle.dtype)
    states: Any = np.frombuffer(bytearray(_opening(rules) * 2), MatchState.dtype)
    states["random_state"] = seeds
    last_moves = _play_compiled(handles, states, moves)
    faults = [
        "threw dynamite with none left" if 0 <= move < rules.moves else f"invalid move: {move}" for move in last_moves
    ]
    # A NumPy record's attributes are slow enough to matter beside a compiled match.
    return MatchState(**dict(zip(states.dtype.names, states.item(0), strict=True))), faults


@functools.lru_cache(maxsize=16)
def _opening(rules: Rules) -> bytes:
    state: Any = MatchState.new(**rules.opening())
    return state.tobytes()


@kernel
def _play_compiled(handles: list[Handle], states: list[MatchState], moves: Bytes) -> tuple[int, int]:
    """Play until the match ends or `moves` is full, and give the last moves as they were handed in."""
    state, mirror = states[0], states[1]
    first = second = 0
    while not state.over and state.played < moves.shape[1]:
        index = state.played
        first, second = next_move(handles[0], state), next_move(handles[1], mirror)
        referee.score_round(state, first, second)
        referee.score_round(mirror, second, first)
        moves[0, index], moves[1, index] = state.my_last, state.their_last
    return first, second
