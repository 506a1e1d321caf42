"""What the zoo's files share: the contests' names, and answers to a move in any game."""

from throwdown.compiled.jit import kernel
from throwdown.engine.chance import below
from throwdown.game.referee import ROCK, SCISSORS, MatchState
from throwdown.opponents.responses import counter, is_plain, plain_moves, random_move, their_plain_moves, victim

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
    """A move that beats the opponent's `move`."""
    return counter(match, _theirs_or_any(match, move))


@kernel
def lose_to(match: MatchState, move: int) -> int:
    return victim(match, _theirs_or_any(match, move))


@kernel
def _theirs_or_any(match: MatchState, move: int) -> int:
    return move if is_plain(match, move) else below(match, their_plain_moves(match))
