"""What the zoo's files share: the contests' names, and how a classic bot copes with dynamite and water."""

from throwdown.compiled.jit import kernel
from throwdown.engine.chance import random_classic
from throwdown.game.referee import ROCK, SCISSORS, MatchState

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
    return move if is_classic(move) else random_classic(match)


@kernel
def beat(match: MatchState, move: int) -> int:
    return (copy(match, move) + 1) % 3


@kernel
def lose_to(match: MatchState, move: int) -> int:
    return (copy(match, move) + 2) % 3
