"""Choosing a move in any game. Under Dynamite these know only rock, paper and scissors."""

import math

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Floats, Ints
from throwdown.engine.chance import below
from throwdown.game.payoffs import Game
from throwdown.game.referee import MatchState


def largest_payoff(game: Game) -> float:
    """The unit that puts thresholds and temperatures on the game's own scale."""
    return max(abs(payoff) for row in game.payoffs for payoff in row) or 1.0


@kernel
def plain_moves(match: MatchState) -> int:
    """How many moves there are besides dynamite and water."""
    return 3 if match.has_dynamite else match.moves


@kernel
def their_plain_moves(match: MatchState) -> int:
    return 3 if match.has_dynamite else match.their_moves


@kernel
def is_plain(match: MatchState, theirs: int) -> bool:
    """Whether this is a move of the opponent's, and neither dynamite nor water."""
    return 0 <= theirs < their_plain_moves(match)


@kernel
def random_move(match: MatchState) -> int:
    return below(match, plain_moves(match))


@kernel
def any_highest(match: MatchState, values: Floats | Doubles | Ints) -> int:
    """The index of the highest value. Ties are equally likely."""
    best, ties = 0, 1
    for index in range(1, len(values)):
        if values[index] > values[best]:
            best, ties = index, 1
        elif values[index] == values[best]:
            ties += 1
            if below(match, ties) == 0:
                best = index
    return best


@kernel
def counter(match: MatchState, move: int) -> int:
    """The move that scores most against this one. Ties are equally likely."""
    return (move + 1) % 3 if match.has_classic_moves else _extreme_against(match, move, 1.0, False)


@kernel
def victim(match: MatchState, move: int) -> int:
    """The move that scores least against this one. Ties are equally likely."""
    return (move + 2) % 3 if match.has_classic_moves else _extreme_against(match, move, -1.0, False)


@kernel
def their_counter(match: MatchState, move: int) -> int:
    """The opponent's move that scores most against this one of mine."""
    return (move + 1) % 3 if match.has_classic_moves else _extreme_against(match, move, 1.0, True)


@kernel
def _extreme_against(match: MatchState, move: int, sign: float, is_theirs: bool) -> int:
    best, highest, ties = 0, -math.inf, 0
    for reply in range(match.their_moves if is_theirs else match.moves):
        value = sign * (match.their_payoffs[reply][move] if is_theirs else match.payoffs[reply][move])
        if value > highest:
            best, highest, ties = reply, value, 1
        elif value == highest:
            ties += 1
            if below(match, ties) == 0:
                best = reply
    return best
