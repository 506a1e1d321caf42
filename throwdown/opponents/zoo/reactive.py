"""Bots that remember only the last round."""

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Nothing, Record
from throwdown.game.referee import DRAW, LOSE, PAPER, ROCK, WIN, MatchState
from throwdown.opponents.bot import Parameter, Plays, bot
from throwdown.opponents.responses import random_move
from throwdown.opponents.zoo.common import ABOUT, FREECODECAMP, KATA, RUBY_QUIZ, beat, copy, lose_to


@bot("irrflug", "Repeats after a win; otherwise random.", group="quiz", source=RUBY_QUIZ, plays=Plays.ANY)
@kernel
def irrflug(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return copy(match, match.my_last) if match.last_outcome == WIN else random_move(match)


@bot("mean", "Repeats after a win; otherwise copies the opponent.", group="quiz", source=RUBY_QUIZ, plays=Plays.ANY)
@kernel
def mean(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return copy(match, match.my_last if match.last_outcome == WIN else match.their_last)


class StepAheadSettings(Record):
    as_coded: bool


@bot(
    "step-ahead",
    "Repeats after a draw; plays what would have won after a loss, and what would have lost after a win.",
    group="quiz",
    source=RUBY_QUIZ,
    parameters={"as_coded": Parameter(False, "after a win, repeat, but follow rock with paper")},
)
@kernel
def step_ahead(match: MatchState, settings: StepAheadSettings, memory: Nothing) -> int:
    if match.last_outcome == DRAW:
        return copy(match, match.my_last)
    if match.last_outcome == LOSE:
        return beat(match, match.their_last)
    if settings.as_coded:
        return PAPER if match.my_last == ROCK else copy(match, match.my_last)
    return lose_to(match, match.their_last)


@bot("kris", "Beats the opponent's last move; paper first.", group="fcc", source=FREECODECAMP, plays=Plays.ANY)
@kernel
def kris(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return beat(match, match.their_last) if match.played else PAPER


@bot("copycat", "Rock first, then the opponent's last move.", group="about", source=ABOUT, plays=Plays.ANY)
@kernel
def copycat(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return copy(match, match.their_last) if match.played else ROCK


@bot(
    "game-theory",
    "Beats the opponent's last move after a loss, and plays it after a win; otherwise random.",
    group="kata",
    source=KATA,
    plays=Plays.ANY,
)
@kernel
def game_theory(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    if match.last_outcome == LOSE:
        return beat(match, match.their_last)
    return copy(match, match.their_last) if match.last_outcome == WIN else random_move(match)


@bot(
    "game-theory-defence", "The opponent's last move; random after a draw.", group="kata", source=KATA, plays=Plays.ANY
)
@kernel
def game_theory_defence(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return random_move(match) if match.last_outcome == DRAW else copy(match, match.their_last)
