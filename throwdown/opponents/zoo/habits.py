"""Bots that ignore the opponent: random play, plain or with the habits that people have."""

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Nothing, Record
from throwdown.engine.chance import below, uniform
from throwdown.game.payoffs import CLASSIC, Game
from throwdown.game.referee import NO_MOVE, MatchState
from throwdown.game.rules import MAX_ROUNDS
from throwdown.opponents.bot import Parameter, Plays, bot
from throwdown.opponents.responses import plain_moves, random_move
from throwdown.opponents.zoo.common import RUBY_QUIZ, copy


def _read_move(text: str | None, game: Game) -> int:
    return 0 if text is None else int((CLASSIC if game.has_dynamite else game).move(text))


def _read_optional_move(text: str | None, game: Game) -> int:
    return NO_MOVE if text is None or text.lower() == "none" else _read_move(text, game)


class HabitSettings(Record):
    favourite: int
    chance: float
    n: int


@kernel
def _other_than(match: MatchState, move: int) -> int:
    return (move + 1 + below(match, plain_moves(match) - 1)) % plain_moves(match)


@bot("random", "Any move but dynamite and water, each as likely.", group="quiz", source=RUBY_QUIZ, plays=Plays.ANY)
@kernel
def random(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return random_move(match)


@bot(
    "biased",
    "Random, with a favourite move.",
    plays=Plays.ANY,
    parameters={
        "favourite": Parameter("rock", "a move's name; the game's first by default", read_in_game=_read_move),
        "chance": Parameter(0.5, "how often it picks the favourite", low=0, high=1),
    },
)
@kernel
def biased(match: MatchState, habit: HabitSettings, memory: Nothing) -> int:
    return habit.favourite if uniform(match) < habit.chance else _other_than(match, habit.favourite)


class Streak(Record):
    length: int


@bot(
    "no-repeat",
    "Random, but never the same move more than n times running.",
    parameters={
        "n": Parameter(1, "the longest run", low=1, high=MAX_ROUNDS),
        "favourite": Parameter("none", "rock, paper, scissors or none", read_in_game=_read_optional_move),
        "chance": Parameter(0.75, "how often it picks the favourite when it may", low=0, high=1),
    },
)
@kernel
def no_repeat(match: MatchState, habit: HabitSettings, run: Streak) -> int:
    barred = match.my_last if run.length >= habit.n else NO_MOVE
    if habit.favourite == NO_MOVE or habit.favourite == barred:
        move = random_move(match) if barred == NO_MOVE else _other_than(match, barred)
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
    plays=Plays.ANY,
    parameters={"n": Parameter(5, "how long it holds a move", low=1, high=MAX_ROUNDS)},
)
@kernel
def streaky(match: MatchState, habit: HabitSettings, memory: Nothing) -> int:
    return copy(match, match.my_last) if match.played % habit.n else random_move(match)


class CounterDepth(Record):
    counters: int


@bot(
    "second-guess",
    "Beats its own last move as countered twice, which brings it back to that move.",
    parameters={"counters": Parameter(2, "how many times it expects to be countered", low=0, high=2)},
)
@kernel
def second_guess(match: MatchState, depth: CounterDepth, memory: Nothing) -> int:
    return (copy(match, match.my_last) + depth.counters + 1) % 3
