"""Bots that play one move, or a list of moves, over and over."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Nothing, Record
from throwdown.game.payoffs import DYNAMITE as DYNAMITE_GAME
from throwdown.game.payoffs import Game
from throwdown.game.referee import DYNAMITE, PAPER, ROCK, SCISSORS, MatchState
from throwdown.game.rules import Rules
from throwdown.opponents.bot import Parameter, Plays, bot
from throwdown.opponents.responses import random_move
from throwdown.opponents.zoo.common import FREECODECAMP, RUBY_QUIZ
from throwdown.support.errors import InputError, option, require_range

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


def _read_moves(letters: str | None, game: Game) -> bytes:
    if letters is None:
        return bytes(range(3 if game.has_dynamite else len(game.names)))
    require_range("the number of moves", len(letters), 1, LONGEST_CYCLE)
    moves = bytes((DYNAMITE_GAME if game.has_classic_moves else game).parse_moves(letters))
    if max(moves) >= len(game.names):
        raise InputError(f"it can throw D and W only under dynamite rules; try {option('rules', 'dynamite')}")
    return moves


def _read_move(name: str | None, game: Game) -> int:
    return 0 if name is None else int(game.move(name))


def _cycle_settings(rules: Rules, moves: bytes) -> Cycle:
    settings = Cycle.new(length=len(moves))
    settings.moves[: len(moves)] = list(moves)
    return settings


@bot(
    "always",
    "Always one move; a random move in place of dynamite that it lacks.",
    plays=Plays.ANY,
    parameters={"move": Parameter("rock", "its name or letter; the game's first by default", read_in_game=_read_move)},
    settings=lambda rules, move: _cycle_settings(rules, bytes([move])),
)
@bot(
    "cycle",
    "A fixed list of moves, repeating; a random move in place of dynamite that it lacks.",
    plays=Plays.ANY,
    parameters={"moves": Parameter("RPS", "the list, in letters; by default each in turn", read_in_game=_read_moves)},
    settings=_cycle_settings,
)
@kernel
def cycle(match: MatchState, settings: Cycle, memory: Nothing) -> int:
    move = int(settings.moves[match.played % settings.length])
    return random_move(match) if match.has_dynamite and move == DYNAMITE and match.my_sticks == 0 else move
