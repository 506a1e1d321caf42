"""One match."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import numpy as np

from throwdown.compiled.jit import COMPILING
from throwdown.compiled.records import Bytes
from throwdown.game import referee
from throwdown.game.entrant import Entrant
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules, parse_rules
from throwdown.game.seat import Seat
from throwdown.opponents.program import CompiledEntrant, ProgramSeat
from throwdown.roster import PlayerLike, resolve_one, told_apart
from throwdown.support.errors import InputError
from throwdown.support.seeds import derive_seed, seed_or_random
from throwdown.tournament.programs import play_programs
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


def seat_seeds(seed: int) -> tuple[int, int]:
    return derive_seed(seed, "seat", 0), derive_seed(seed, "seat", 1)


def run_match(first: Entrant, second: Entrant, rules: Rules, seed: int) -> MatchResult:
    """One match between entrants that are known to fit the rules. It leaves them warm for the next."""
    seeds = seat_seeds(seed)
    moves = np.zeros((2, rules.rounds), np.int8)
    if COMPILING and isinstance(first, CompiledEntrant) and isinstance(second, CompiledEntrant):
        state, faults = play_programs((first, second), rules, seeds, moves)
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
        with ExitStack() as stack:
            seat = _take_seat(entrant, rules, entrant.name, 0, stack)
            seat.choose()
            seat.tell(referee.ROCK, referee.ROCK)
    if isinstance(entrant, CompiledEntrant):
        play_programs((entrant, entrant), rules, (0, 1), np.zeros((2, 1), np.int8))


def _play_seats(
    entrants: tuple[Entrant, Entrant], rules: Rules, seeds: tuple[int, int], moves: Bytes
) -> tuple[MatchState, list[str]]:
    state = rules.new_state()
    with ExitStack() as stack:
        first, second = (
            _take_seat(entrant, rules, opponent.name, seed, stack)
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


def _take_seat(entrant: Entrant, rules: Rules, opponent: str, seed: int, stack: ExitStack) -> Seat | ProgramSeat:
    if isinstance(entrant, CompiledEntrant):
        return ProgramSeat(entrant, rules, seed)
    return Seat(stack.enter_context(entrant.player()), rules, opponent, seed)
