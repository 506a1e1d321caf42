"""What the zoo's files share: the contests' names, and how a classic bot copes with dynamite and water."""

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Ints
from throwdown.game.referee import ROCK, SCISSORS, MatchState
from throwdown.opponents.chance import random_classic

RUBY_QUIZ = "Ruby Quiz 16"
FREECODECAMP = "freeCodeCamp"
ABOUT = "About.com, 2007"
KATA = "the Dynamite kata"


@kernel
def is_classic(move: int) -> bool:
    return ROCK <= move <= SCISSORS


@kernel
def beat(move: int) -> int:
    return (move + 1) % 3


@kernel
def answer(match: MatchState, move: int, steps: int) -> int:
    """`move` itself (0 steps), what beats it (1) or what loses to it (2); random unless it is classic."""
    return (move + steps) % 3 if is_classic(move) else random_classic(match)


@kernel
def count_their_last(match: MatchState, counts: Ints) -> None:
    if is_classic(match.their_last):
        counts[match.their_last] += 1


@kernel
def most_frequent(counts: Ints) -> int:
    """Ties go to rock, then paper."""
    best = 0
    for move in range(1, 3):
        if counts[move] > counts[best]:
            best = move
    return best
