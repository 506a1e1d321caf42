"""Bots that count the opponent's moves."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Ints, Nothing, Record
from throwdown.engine.chance import below
from throwdown.game.referee import NO_MOVE, PAPER, ROCK, SCISSORS, MatchState
from throwdown.opponents.bot import Form, bot
from throwdown.opponents.general.answers import SAMPLED, respond, responder
from throwdown.opponents.general.predictors import WINDOW, PredictorSpec
from throwdown.opponents.responses import any_highest
from throwdown.opponents.zoo.common import ABOUT, FREECODECAMP, RUBY_QUIZ, beat, is_classic

RECENT = 10
# freeCodeCamp's referee hands a bot an empty move before the first round.
BLANK = 3
BEATS_MOST_FREQUENT = Form(respond, responder([PredictorSpec()]))


class MoveCounts(Record):
    counts: Annotated[Ints, 3]


@kernel
def _count_their_last(match: MatchState, tally: MoveCounts) -> None:
    if is_classic(match.their_last):
        tally.counts[match.their_last] += 1


@kernel
def _top_two(counts: Ints) -> tuple[int, int]:
    """The most frequent move and the next. The quiz's ties go to rock, then scissors."""
    first, second = (SCISSORS, ROCK) if counts[SCISSORS] > counts[ROCK] else (ROCK, SCISSORS)
    if counts[PAPER] > counts[first]:
        return PAPER, first
    return first, PAPER if counts[PAPER] > counts[second] else second


@bot(
    "bias-breaker",
    "Beats the opponent's most frequent move.",
    group="quiz",
    source=RUBY_QUIZ,
    general=BEATS_MOST_FREQUENT,
)
@kernel
def bias_breaker(match: MatchState, settings: Nothing, tally: MoveCounts) -> int:
    _count_their_last(match, tally)
    return beat(match, _top_two(tally.counts)[0])


@bot(
    "bias-flipper",
    "Beats the most frequent move if it leads by more than half, and otherwise the second.",
    group="quiz",
    source=RUBY_QUIZ,
)
@kernel
def bias_flipper(match: MatchState, settings: Nothing, tally: MoveCounts) -> int:
    _count_their_last(match, tally)
    first, second = _top_two(tally.counts)
    return beat(match, first if tally.counts[first] > 1.5 * tally.counts[second] else second)


@bot(
    "bias-inverter",
    "Beats a move drawn from the opponent's history.",
    group="quiz",
    source=RUBY_QUIZ,
    general=Form(respond, responder([PredictorSpec()], SAMPLED)),
)
@kernel
def bias_inverter(match: MatchState, settings: Nothing, tally: MoveCounts) -> int:
    _count_their_last(match, tally)
    rocks, papers, scissors = tally.counts
    drawn = below(match, rocks + papers + scissors)
    if drawn <= rocks:
        return PAPER
    return ROCK if drawn <= rocks + scissors else SCISSORS


@bot(
    "majority",
    "Beats rock or paper if it is strictly the most frequent; else rock.",
    group="about",
    source=ABOUT,
    general=BEATS_MOST_FREQUENT,
)
@kernel
def majority(match: MatchState, settings: Nothing, tally: MoveCounts) -> int:
    _count_their_last(match, tally)
    rocks, papers, scissors = tally.counts
    if rocks > max(papers, scissors):
        return PAPER
    return SCISSORS if papers > max(rocks, scissors) else ROCK


class RecentMoves(Record):
    entries: int
    latest: Annotated[Bytes, RECENT]
    counts: Annotated[Ints, BLANK + 1]


@bot(
    "mrugesh",
    "Beats the most frequent of the opponent's last ten moves.",
    group="fcc",
    source=FREECODECAMP,
    general=Form(respond, responder([PredictorSpec(WINDOW, length=RECENT)])),
)
@kernel
def mrugesh(match: MatchState, settings: Nothing, window: RecentMoves) -> int:
    if match.their_last == NO_MOVE:
        _enter(window, BLANK)
    elif is_classic(match.their_last):
        _enter(window, match.their_last)
    favourite = any_highest(match, window.counts)
    return beat(match, SCISSORS if favourite == BLANK else favourite)


@kernel
def _enter(window: RecentMoves, entry: int) -> None:
    slot = window.entries % RECENT
    if window.entries >= RECENT:
        window.counts[window.latest[slot]] -= 1
    window.latest[slot] = entry
    window.counts[entry] += 1
    window.entries += 1
