"""Bots that play one move, or a list of moves, over and over."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Nothing, Record
from throwdown.engine.chance import random_classic
from throwdown.game.payoffs import DYNAMITE as DYNAMITE_GAME
from throwdown.game.referee import DYNAMITE, PAPER, ROCK, SCISSORS, MatchState
from throwdown.game.rules import Rules
from throwdown.opponents.bot import Parameter, bot
from throwdown.opponents.zoo.common import FREECODECAMP, RUBY_QUIZ
from throwdown.support.errors import InputError, require_range

LONGEST_CYCLE = 1000


@bot("rock", "Always rock.", group="quiz", source=RUBY_QUIZ)
@kernel
def rock(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return ROCK


@bot("paper", "Always paper.", group="quiz", source=RUBY_QUIZ)
@kernel
def paper(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return PAPER


@bot("scissors", "Always scissors.", group="quiz", source=RUBY_QUIZ)
@kernel
def scissors(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return SCISSORS


@bot("queue", "Rock, scissors, scissors, repeating.", group="quiz", source=RUBY_QUIZ)
@kernel
def queue(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return (ROCK, SCISSORS, SCISSORS)[match.played % 3]


@bot("quincy", "Rock, paper, paper, scissors, rock, repeating.", group="fcc", source=FREECODECAMP)
@kernel
def quincy(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return (ROCK, PAPER, PAPER, SCISSORS, ROCK)[match.played % 5]


class Cycle(Record):
    length: int
    moves: Annotated[Bytes, LONGEST_CYCLE]


def _read_moves(letters: str) -> bytes:
    require_range("the number of moves", len(letters), 1, LONGEST_CYCLE)
    return bytes(DYNAMITE_GAME.parse_moves(letters))


def _cycle_settings(rules: Rules, moves: bytes) -> Cycle:
    if max(moves) >= rules.moves:
        raise InputError('"cycle" can throw D and W only under dynamite rules; try --rules dynamite')
    settings = Cycle.new(length=len(moves))
    settings.moves[: len(moves)] = list(moves)
    return settings


@bot(
    "cycle",
    "A fixed list of moves, repeating; a random move in place of dynamite that it lacks.",
    parameters={"moves": Parameter("RPS", "the list, in the letters RPSDW", read=_read_moves)},
    settings=_cycle_settings,
)
@kernel
def cycle(match: MatchState, settings: Cycle, memory: Nothing) -> int:
    move = int(settings.moves[match.played % settings.length])
    return random_classic(match) if move == DYNAMITE and match.my_sticks == 0 else move
