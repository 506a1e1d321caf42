"""What the zoo's files share: the contests' names, and answers to a move in any game."""

from throwdown.compiled.jit import kernel
from throwdown.game.referee import ROCK, SCISSORS, MatchState
from throwdown.opponents.responses import counter, plain_moves, random_move, victim

RUBY_QUIZ = "Ruby Quiz 16"
FREECODECAMP = "freeCodeCamp"
ABOUT = "About.com, 2007"
KATA = "the Dynamite kata"


@kernel
def is_classic(move: int) -> bool:
    return ROCK <= move <= SCISSORS


# Each of these is random where `move` is dynamite, water, or the missing move before the first round.


@kernel
def copy(match: MatchState, move: int) -> int:
    """That move, or a random one if it is no plain move, as before the first round."""
    return move if 0 <= move < plain_moves(match) else random_move(match)


@kernel
def beat(match: MatchState, move: int) -> int:
    """A move that beats `copy`'s."""
    return counter(match, copy(match, move))


@kernel
def lose_to(match: MatchState, move: int) -> int:
    return victim(match, copy(match, move))
