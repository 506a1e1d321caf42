"""Bots that pay the opponent no heed: pure chance, and chance with the habits that people have."""

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Nothing, Record
from throwdown.engine.chance import below, random_classic, uniform
from throwdown.game.moves import MOVES
from throwdown.game.referee import NO_MOVE, MatchState
from throwdown.game.rules import MAX_ROUNDS
from throwdown.opponents.bot import Parameter, bot
from throwdown.opponents.zoo.common import RUBY_QUIZ, copy
from throwdown.support.errors import unknown

CLASSIC_MOVES = {move.name.lower(): int(move) for move in MOVES[:3]}


def _read_move(text: str) -> int:
    for name, move in CLASSIC_MOVES.items():
        if text.lower() in (name, name[0]):
            return move
    raise unknown("classic move", text, CLASSIC_MOVES)


def _read_optional_move(text: str) -> int:
    return NO_MOVE if text.lower() == "none" else _read_move(text)


class Habit(Record):
    favourite: int
    chance: float
    n: int


@kernel
def _other_than(match: MatchState, move: int) -> int:
    return (move + 1 + below(match, 2)) % 3


@bot("random", "Rock, paper or scissors, each as likely.", group="quiz", source=RUBY_QUIZ)
@kernel
def random(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return random_classic(match)


@bot(
    "biased",
    "Random, with a favourite move.",
    parameters={
        "favourite": Parameter("rock", "rock, paper or scissors", read=_read_move),
        "chance": Parameter(0.5, "how often it picks the favourite", low=0, high=1),
    },
)
@kernel
def biased(match: MatchState, habit: Habit, memory: Nothing) -> int:
    return habit.favourite if uniform(match) < habit.chance else _other_than(match, habit.favourite)


class Run(Record):
    length: int


@bot(
    "no-repeat",
    "Random, but never the same move more than n times running.",
    parameters={
        "n": Parameter(1, "the longest run", low=1, high=MAX_ROUNDS),
        "favourite": Parameter("none", "rock, paper, scissors or none", read=_read_optional_move),
        "chance": Parameter(0.75, "how often it picks the favourite when it may", low=0, high=1),
    },
)
@kernel
def no_repeat(match: MatchState, habit: Habit, run: Run) -> int:
    barred = match.my_last if run.length >= habit.n else NO_MOVE
    if habit.favourite == NO_MOVE or habit.favourite == barred:
        move = random_classic(match) if barred == NO_MOVE else _other_than(match, barred)
    elif uniform(match) < habit.chance:
        move = habit.favourite
    elif barred == NO_MOVE:
        move = _other_than(match, habit.favourite)
    else:
        # The three moves add up to 3, so this is the one left.
        move = 3 - habit.favourite - barred
    run.length = run.length + 1 if move == match.my_last else 1
    return move


@bot(
    "streaky",
    "Picks a random move and holds it for n rounds.",
    parameters={"n": Parameter(5, "how long it holds a move", low=1, high=MAX_ROUNDS)},
)
@kernel
def streaky(match: MatchState, habit: Habit, memory: Nothing) -> int:
    return copy(match, match.my_last) if match.played % habit.n else random_classic(match)


class Suspicion(Record):
    counters: int


@bot(
    "second-guess",
    "Beats its own last move as countered twice, which brings it back to that move.",
    parameters={"counters": Parameter(2, "how many times it expects to be countered", low=0, high=2)},
)
@kernel
def second_guess(match: MatchState, suspicion: Suspicion, memory: Nothing) -> int:
    return (copy(match, match.my_last) + suspicion.counters + 1) % 3
