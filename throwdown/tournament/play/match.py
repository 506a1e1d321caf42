"""One match."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from throwdown.compiled.jit import COMPILING
from throwdown.engine.compiled_match import LOG_ROWS, play_programs
from throwdown.engine.match import RULED_INVALID, RULED_WATER, Figures, Match, final_figures, seat_seeds
from throwdown.engine.program import CompiledEntrant, ProgramSeat, describe_illegal
from throwdown.engine.seat import Seat
from throwdown.game import referee
from throwdown.game.entrant import Entrant
from throwdown.game.player import Player
from throwdown.game.rules import Rules, RulesLike
from throwdown.roster import PlayerLike, resolve_one, told_apart
from throwdown.roster.lineup import match_rules
from throwdown.support.errors import InputError
from throwdown.support.seeds import seed_or_random
from throwdown.tournament.results.match_result import MatchResult

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

MAX_REASON_LENGTH = 4000


def play_match(
    first: PlayerLike,
    second: PlayerLike,
    rules: RulesLike | None = None,
    seed: int | None = None,
    options: "LoadOptions | None" = None,
) -> MatchResult:
    """Play one match between any two players.

    Args:
        first: A name, a path, a `Player` class or an agent.
        second: Its opponent, which has the second seat.
        rules: A rule set's name, a game file or a `Rules`. By default, those that an agent among the two trained under,
            or else `classic`.
        seed: The same one gives the same match, so that of a tournament's match plays it again.
        options: How bot files are run, and their limits.
    """
    rules = match_rules(first, second, rules)
    entrants = [resolve_one(first, rules, options), resolve_one(second, rules.mirrored, options)]
    require_separate(*entrants)
    one, other = told_apart(entrants)
    with ExitStack() as stack:
        stack.callback(one.close)
        stack.callback(other.close)
        return run_match(one, other, rules, seed_or_random(seed))


def require_separate(first: Entrant, second: Entrant) -> None:
    if first.exclusive and second.exclusive and first.address() == second.address():
        raise InputError(f'"{first.name}" plays one match at a time, so it cannot play itself; list it once')


def run_match(first: Entrant, second: Entrant, rules: Rules, seed: int) -> MatchResult:
    """One match between entrants that are known to fit the rules. It leaves them warm for the next."""
    if COMPILING and isinstance(first, CompiledEntrant) and isinstance(second, CompiledEntrant):
        result = _play_compiled((first, second), rules, seed)
    else:
        result = _play_in_python((first, second), rules, seed)
    return replace(result, seat=rules.seat) if rules.seat else result


def _play_in_python(entrants: tuple[Entrant, Entrant], rules: Rules, seed: int) -> MatchResult:
    match = _play_seats(entrants, rules, seed)
    moves = bytes(match.moves[0]), bytes(match.moves[1])
    result = _result((entrants[0].name, entrants[1].name), seed, final_figures(match.state), match.faults, moves)
    return _with_rulings(_with_choices(result, match.chosen, rules), match.invalid_rounds, match.water_rounds)


def compile_kernels(entrant: Entrant, rules: Rules) -> None:
    """Put what a built-in player's matches need in the cache, so that workers do not each compile it."""
    if not COMPILING:
        return
    if isinstance(entrant, CompiledEntrant) or entrant.format == "zoo":
        with ExitStack() as stack:
            seat = _seat(_open(entrant, stack), rules, entrant.name, 0)
            seat.choose()
            seat.tell(referee.ROCK, referee.ROCK)
    if isinstance(entrant, CompiledEntrant) and rules.game.is_symmetric:
        play_programs((entrant, entrant), rules, 0, np.zeros((LOG_ROWS, 1), np.int8))


def _play_compiled(entrants: tuple[CompiledEntrant, CompiledEntrant], rules: Rules, seed: int) -> MatchResult:
    log = np.zeros((LOG_ROWS, rules.rounds), np.int8)
    figures, handed_in, any_ruling = play_programs(entrants, rules, seed, log)
    rounds, forfeits = figures[0], figures[-1]
    faults = [
        describe_illegal(handed_in[side], (rules, rules.mirrored)[side]) if forfeits[side] else None for side in (0, 1)
    ]
    moves = log[0, :rounds].tobytes(), log[1, :rounds].tobytes()
    result = _result((entrants[0].name, entrants[1].name), seed, figures, faults, moves)
    result = _with_choices(result, log[4:, :rounds], rules)
    if not any_ruling:
        return result
    invalid, water = (
        [np.flatnonzero(rulings == ruled).tolist() for rulings in log[2:4, :rounds]]
        for ruled in (RULED_INVALID, RULED_WATER)
    )
    return _with_rulings(result, invalid, water)


def _result(
    players: tuple[str, str], seed: int, figures: Figures, faults: list[str | None], moves: tuple[bytes, bytes]
) -> MatchResult:
    rounds, score, wins, outcome, forfeits = figures
    winner = None if all(forfeits) or outcome == referee.DRAW else int(outcome == referee.LOSE)
    reasons = faults[0] and faults[0][:MAX_REASON_LENGTH], faults[1] and faults[1][:MAX_REASON_LENGTH]
    return MatchResult(players, rounds, score, wins, winner, reasons, seed, moves)


def _with_choices(result: MatchResult, chosen: Any, rules: Rules) -> MatchResult:
    if not rules.noise:
        return result
    first, second = (np.equal.outer(range(rules.game.size), moves).sum(axis=1).tolist() for moves in chosen)
    return replace(result, chosen=(tuple(first), tuple(second)))


def _with_rulings(result: MatchResult, invalid: Sequence[list[int]], water: Sequence[list[int]]) -> MatchResult:
    return replace(
        result,
        invalid_moves=(len(invalid[0]), len(invalid[1])),
        sticks_as_water=(len(water[0]), len(water[1])),
        invalid_rounds=(tuple(invalid[0]), tuple(invalid[1])),
        water_rounds=(tuple(water[0]), tuple(water[1])),
    )


def _play_seats(entrants: tuple[Entrant, Entrant], rules: Rules, seed: int) -> Match:
    with ExitStack() as stack:
        # A seat waits for its player to load, so both players' processes are started first.
        players = [_open(entrant, stack) for entrant in entrants]
        seats = [
            _seat(players[side], (rules, rules.mirrored)[side], entrants[1 - side].name, seat_seed)
            for side, seat_seed in enumerate(seat_seeds(seed))
        ]
        match = Match(rules, seed, *seats)
        while not match.state.over:
            match.step()
    return match


def _open(entrant: Entrant, stack: ExitStack) -> Player | CompiledEntrant:
    return entrant if isinstance(entrant, CompiledEntrant) else stack.enter_context(entrant.player())


def _seat(player: Player | CompiledEntrant, rules: Rules, opponent: str, seed: int) -> Seat | ProgramSeat:
    if isinstance(player, CompiledEntrant):
        return ProgramSeat(player, rules, seed)
    return Seat(player, rules, opponent, seed)
