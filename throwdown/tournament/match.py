"""One match."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from throwdown.compiled.jit import COMPILING, kernel
from throwdown.compiled.records import Bytes
from throwdown.game import referee
from throwdown.game.entrant import Entrant
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.game.seat import Seat
from throwdown.opponents.program import CompiledEntrant, Handle, next_move
from throwdown.support.seeds import derive_seed


@dataclass(frozen=True)
class MatchResult:
    players: tuple[str, str]
    rounds: int
    score: tuple[float, float]
    wins: tuple[int, int]
    winner: int | None
    faults: tuple[str | None, str | None]
    """For each player, why it forfeited, if it did."""
    seed: int
    moves: tuple[bytes, bytes]


def run_match(first: Entrant, second: Entrant, rules: Rules, seed: int) -> MatchResult:
    seeds = derive_seed(seed, "seat", 0), derive_seed(seed, "seat", 1)
    moves = np.zeros((2, rules.rounds), np.int8)
    if COMPILING and isinstance(first, CompiledEntrant) and isinstance(second, CompiledEntrant):
        programs = first.program(rules, seeds[0]), second.program(rules, seeds[1])
        state, mirror = (MatchState.new(**rules.opening(seat_seed)) for seat_seed in seeds)
        handles: Any = np.array([program.addresses() for program in programs], Handle.dtype)
        _play_compiled(handles, state, mirror, moves)
        faults = ["invalid move", "invalid move"]
    else:
        state = rules.new_state()
        with ExitStack() as stack:
            seats = [
                Seat(stack.enter_context(entrant.player()), rules, opponent.name, seat_seed)
                for entrant, opponent, seat_seed in zip((first, second), (second, first), seeds, strict=True)
            ]
            _play_seats(seats, state, moves)
        faults = [seat.fault for seat in seats]
    outcome = referee.match_outcome(state)
    both_lost = state.i_forfeited and state.they_forfeited
    return MatchResult(
        players=(first.name, second.name),
        rounds=int(state.played),
        score=(float(state.my_score), float(state.their_score)),
        wins=(int(state.my_wins), int(state.their_wins)),
        winner=None if both_lost or outcome == referee.DRAW else int(outcome == referee.LOSE),
        faults=(faults[0] if state.i_forfeited else None, faults[1] if state.they_forfeited else None),
        seed=seed,
        moves=(moves[0, : state.played].tobytes(), moves[1, : state.played].tobytes()),
    )


def _play_seats(seats: list[Seat], state: MatchState, moves: Bytes) -> None:
    first, second = seats
    while not state.over:
        referee.score_round(state, first.choose(), second.choose())
        if state.i_forfeited or state.they_forfeited:
            return
        moves[0, state.played - 1], moves[1, state.played - 1] = state.my_last, state.their_last
        first.tell(state.my_last, state.their_last)
        second.tell(state.their_last, state.my_last)


@kernel
def _play_compiled(handles: list[Handle], state: MatchState, mirror: MatchState, moves: Bytes) -> None:
    while not state.over:
        index = state.played
        first, second = next_move(handles[0], state), next_move(handles[1], mirror)
        referee.score_round(state, first, second)
        referee.score_round(mirror, second, first)
        moves[0, index], moves[1, index] = state.my_last, state.their_last
