"""Bots that count the opponent's moves."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Ints, Nothing, Record
from throwdown.engine.chance import below
from throwdown.game.referee import MAX_MOVES, NO_MOVE, MatchState
from throwdown.opponents.bot import Plays, bot
from throwdown.opponents.responses import any_highest, is_plain, their_plain_moves
from throwdown.opponents.zoo.common import ABOUT, FREECODECAMP, RUBY_QUIZ, beat

RECENT = 10


class MoveCounts(Record):
    counts: Annotated[Ints, MAX_MOVES]


@kernel
def _counted(match: MatchState, tally: MoveCounts) -> Ints:
    """The count of each of their moves, with the last one."""
    if is_plain(match, match.their_last):
        tally.counts[match.their_last] += 1
    return tally.counts[: their_plain_moves(match)]


@kernel
def _most_frequent(counts: Ints, but_for: int) -> int:
    """The quiz's ties go to rock, and then to the later move."""
    best = NO_MOVE
    for step in range(len(counts)):
        move = -step % len(counts)
        if move != but_for and (best == NO_MOVE or counts[move] > counts[best]):
            best = move
    return best


@bot(
    "bias-breaker",
    "Beats the opponent's most frequent move.",
    group="quiz",
    source=RUBY_QUIZ,
    plays=Plays.ANY,
    other_games_version=2,
)
@kernel
def bias_breaker(match: MatchState, settings: Nothing, tally: MoveCounts) -> int:
    return beat(match, _most_frequent(_counted(match, tally), NO_MOVE))


@bot(
    "bias-flipper",
    "Beats the most frequent move if it leads by more than half, and otherwise the second.",
    group="quiz",
    source=RUBY_QUIZ,
)
@kernel
def bias_flipper(match: MatchState, settings: Nothing, tally: MoveCounts) -> int:
    first = _most_frequent(_counted(match, tally), NO_MOVE)
    second = _most_frequent(tally.counts[:3], first)
    return beat(match, first if tally.counts[first] > 1.5 * tally.counts[second] else second)


@bot(
    "bias-inverter",
    "Beats a move drawn from the opponent's history.",
    group="quiz",
    source=RUBY_QUIZ,
    plays=Plays.ANY,
    other_games_version=2,
)
@kernel
def bias_inverter(match: MatchState, settings: Nothing, tally: MoveCounts) -> int:
    counts = _counted(match, tally)
    drawn, move = below(match, counts.sum()), 0
    # The entry's own order, and its slight lean toward rock.
    while drawn > counts[move]:
        drawn, move = drawn - counts[move], (move - 1) % len(counts)
    return beat(match, move)


@bot(
    "majority",
    "Beats rock or paper if it is strictly the most frequent; else rock.",
    group="about",
    source=ABOUT,
    plays=Plays.ANY,
    other_games_version=2,
)
@kernel
def majority(match: MatchState, settings: Nothing, tally: MoveCounts) -> int:
    counts = _counted(match, tally)
    first = _most_frequent(counts, NO_MOVE)
    return beat(match, first if counts[first] > counts[_most_frequent(counts, first)] else len(counts) - 1)


class RecentMoves(Record):
    entries: int
    latest: Annotated[Bytes, RECENT]
    counts: Annotated[Ints, MAX_MOVES + 1]


@bot(
    "mrugesh",
    "Beats the most frequent of the opponent's last ten moves.",
    group="fcc",
    source=FREECODECAMP,
    plays=Plays.ANY,
    other_games_version=2,
)
@kernel
def mrugesh(match: MatchState, settings: Nothing, window: RecentMoves) -> int:
    # freeCodeCamp's referee hands a bot an empty move before the first round, which it takes for scissors.
    blank = their_plain_moves(match)
    if match.their_last == NO_MOVE:
        _enter(window, blank)
    elif is_plain(match, match.their_last):
        _enter(window, match.their_last)
    return beat(match, min(any_highest(match, window.counts[: blank + 1]), blank - 1))


@kernel
def _enter(window: RecentMoves, entry: int) -> None:
    slot = window.entries % RECENT
    if window.entries >= RECENT:
        window.counts[window.latest[slot]] -= 1
    window.latest[slot] = entry
    window.counts[entry] += 1
    window.entries += 1
