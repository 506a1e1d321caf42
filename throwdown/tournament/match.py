"""One match."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import numpy as np

from throwdown.compiled.jit import COMPILING
from throwdown.engine.compiled_match import play_programs
from throwdown.engine.match import RULED_INVALID, RULED_WATER, Match, seat_seeds
from throwdown.engine.program import CompiledEntrant, ProgramSeat
from throwdown.engine.seat import Seat
from throwdown.game import referee
from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules, RulesLike, parse_rules
from throwdown.roster import PlayerLike, resolve_one, told_apart
from throwdown.support.errors import InputError
from throwdown.support.seeds import seed_or_random
from throwdown.tournament.result import MatchResult, Rounds

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

MAX_REASON_LENGTH = 4000


def play_match(
    first: PlayerLike,
    second: PlayerLike,
    rules: RulesLike = "classic",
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
    if COMPILING and isinstance(first, CompiledEntrant) and isinstance(second, CompiledEntrant):
        played, rulings = np.zeros((2, rules.rounds), np.int8), np.zeros((2, rules.rounds), np.int8)
        state, faults = play_programs((first, second), rules, seed, played, rulings)
        moves = played[0, : state.played].tobytes(), played[1, : state.played].tobytes()
        invalid, water = _rounds_ruled(rulings[:, : state.played])
    else:
        match = _play_seats((first, second), rules, seed)
        state, faults, moves = match.state, match.faults, (bytes(match.moves[0]), bytes(match.moves[1]))
        invalid, water = ((tuple(one), tuple(other)) for one, other in (match.invalid_rounds, match.water_rounds))
    first_fault, second_fault = (fault and fault[:MAX_REASON_LENGTH] for fault in faults)
    outcome = referee.match_outcome(state)
    both_lost = state.i_forfeited and state.they_forfeited
    return MatchResult(
        players=(first.name, second.name),
        rounds=state.played,
        score=(float(state.my_score), float(state.their_score)),
        wins=(state.my_wins, state.their_wins),
        winner=None if both_lost or outcome == referee.DRAW else int(outcome == referee.LOSE),
        faults=(first_fault, second_fault),
        seed=seed,
        moves=moves,
        invalid_moves=(len(invalid[0]), len(invalid[1])),
        sticks_as_water=(len(water[0]), len(water[1])),
        invalid_rounds=invalid,
        water_rounds=water,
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
        play_programs((entrant, entrant), rules, 0, *np.zeros((2, 2, 1), np.int8))


def _rounds_ruled(rulings: np.ndarray) -> list[Rounds]:
    """The rounds ruled invalid, and those ruled water."""
    if not np.count_nonzero(rulings):
        return [((), ())] * 2
    return [
        (tuple(np.flatnonzero(rulings[0] == ruled).tolist()), tuple(np.flatnonzero(rulings[1] == ruled).tolist()))
        for ruled in (RULED_INVALID, RULED_WATER)
    ]


def _play_seats(entrants: tuple[Entrant, Entrant], rules: Rules, seed: int) -> Match:
    with ExitStack() as stack:
        seats = [
            _take_seat(entrant, rules, opponent.name, seat_seed, stack)
            for entrant, opponent, seat_seed in zip(entrants, entrants[::-1], seat_seeds(seed), strict=True)
        ]
        match = Match(rules, seed, *seats)
        while not match.state.over:
            match.step()
    return match


def _take_seat(entrant: Entrant, rules: Rules, opponent: str, seed: int, stack: ExitStack) -> Seat | ProgramSeat:
    if isinstance(entrant, CompiledEntrant):
        return ProgramSeat(entrant, rules, seed)
    return Seat(stack.enter_context(entrant.player()), rules, opponent, seed)
