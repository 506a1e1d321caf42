"""Bots that count what follows the opponent's latest moves."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Ints, Nothing, Record
from throwdown.engine.chance import random_classic
from throwdown.game.referee import NO_MOVE, ROCK, MatchState
from throwdown.opponents.bot import Form, Parameter, bot
from throwdown.opponents.general.answers import respond, responder
from throwdown.opponents.general.predictors import PredictorSpec
from throwdown.opponents.zoo.common import FREECODECAMP, beat, is_classic

LONGEST_CONTEXT = 8


@kernel
def _most_frequent(counts: Ints) -> int:
    """The move with the highest count. Ties go to rock, then paper."""
    best = 0
    for move in range(1, 3):
        if counts[move] > counts[best]:
            best = move
    return best


class PairCounts(Record):
    previous: int
    """It starts at zero, which is the extra rock that abbey puts before the history."""
    successors: Annotated[Ints, 3, 3]


@bot(
    "abbey",
    "Beats what most often follows the opponent's last move.",
    group="fcc",
    source=FREECODECAMP,
    general=Form(respond, responder([PredictorSpec(their_moves=1)])),
)
@kernel
def abbey(match: MatchState, settings: Nothing, pairs: PairCounts) -> int:
    if is_classic(match.their_last):
        pairs.successors[pairs.previous, match.their_last] += 1
        pairs.previous = match.their_last
    elif match.their_last != NO_MOVE:
        return random_classic(match)
    return beat(match, _most_frequent(pairs.successors[pairs.previous]))


class ContextLength(Record):
    n: int


class NgramCounts(Record):
    seen: int
    context: int
    """The last n moves, as a number in base 3."""
    successors: Annotated[Ints, 3**LONGEST_CONTEXT, 3]


@bot(
    "ngram",
    "Beats what most often follows the opponent's last n moves.",
    source="a common answer to freeCodeCamp's project",
    parameters={"n": Parameter(5, "how many moves it looks back", low=0, high=LONGEST_CONTEXT)},
    general=Form(respond, lambda rules, n: responder([PredictorSpec(their_moves=n)])(rules)),
)
@kernel
def ngram(match: MatchState, settings: ContextLength, counts: NgramCounts) -> int:
    if is_classic(match.their_last):
        counts.seen += 1
        if counts.seen > settings.n:
            counts.successors[counts.context, match.their_last] += 1
        counts.context = (counts.context * 3 + match.their_last) % 3**settings.n
    elif match.their_last != NO_MOVE:
        return random_classic(match)
    return beat(match, _most_frequent(counts.successors[counts.context])) if counts.seen > settings.n else ROCK
