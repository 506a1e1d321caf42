"""Bots that count what follows the opponent's latest moves."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Ints, Longs, Nothing, Record
from throwdown.game.referee import MAX_MOVES, NO_MOVE, ROCK, MatchState
from throwdown.opponents.bot import Parameter, Plays, bot
from throwdown.opponents.responses import is_plain, random_move, their_plain_moves
from throwdown.opponents.zoo.common import FREECODECAMP, beat

LONGEST_CONTEXT = 8
CELLS = 3 ** (LONGEST_CONTEXT + 1)
"""Three moves fill these. With more, a context that finds another in its row takes it over."""


@kernel
def _most_frequent(counts: Ints) -> int:
    """The move with the highest count. Ties go to rock, then paper."""
    best = 0
    for move in range(1, len(counts)):
        if counts[move] > counts[best]:
            best = move
    return best


class PairCounts(Record):
    previous: int
    """It starts at zero, which is the extra rock that abbey puts before the history."""
    successors: Annotated[Ints, MAX_MOVES, MAX_MOVES]


@bot(
    "abbey",
    "Beats what most often follows the opponent's last move.",
    group="fcc",
    source=FREECODECAMP,
    plays=Plays.ANY,
    other_games_version=2,
)
@kernel
def abbey(match: MatchState, settings: Nothing, pairs: PairCounts) -> int:
    if is_plain(match, match.their_last):
        pairs.successors[pairs.previous, match.their_last] += 1
        pairs.previous = match.their_last
    elif match.their_last != NO_MOVE:
        return random_move(match)
    return beat(match, _most_frequent(pairs.successors[pairs.previous, : their_plain_moves(match)]))


class ContextLength(Record):
    n: int


class NgramCounts(Record):
    seen: int
    context: int
    """The last n moves, as the digits of a number."""
    owners: Annotated[Longs, CELLS // 2]
    successors: Annotated[Ints, CELLS]


@bot(
    "ngram",
    "Beats what most often follows the opponent's last n moves.",
    source="a common answer to freeCodeCamp's project",
    parameters={"n": Parameter(5, "how many moves it looks back", low=0, high=LONGEST_CONTEXT)},
    plays=Plays.ANY,
    other_games_version=2,
)
@kernel
def ngram(match: MatchState, settings: ContextLength, counts: NgramCounts) -> int:
    moves = their_plain_moves(match)
    if is_plain(match, match.their_last):
        counts.seen += 1
        if counts.seen > settings.n:
            _successors(counts, moves)[match.their_last] += 1
        counts.context = (counts.context * moves + match.their_last) % moves**settings.n
    elif match.their_last != NO_MOVE:
        return random_move(match)
    return beat(match, _most_frequent(_successors(counts, moves))) if counts.seen > settings.n else ROCK


@kernel
def _successors(counts: NgramCounts, moves: int) -> Ints:
    row = counts.context % (CELLS // moves)
    successors = counts.successors[row * moves : (row + 1) * moves]
    if counts.owners[row] != counts.context:
        counts.owners[row], successors[:] = counts.context, 0
    return successors
