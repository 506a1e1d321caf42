"""A bot that changes its habit when it is losing."""

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Nothing, Record
from throwdown.engine.chance import below
from throwdown.game.referee import MatchState
from throwdown.game.rules import MAX_ROUNDS, Rules
from throwdown.opponents.bot import Parameter, bot, default_settings
from throwdown.opponents.zoo.fixed import Cycle, cycle
from throwdown.opponents.zoo.habits import Habit, Run, Suspicion, biased, no_repeat, second_guess, streaky

HABITS = BIASED, CYCLE, NO_REPEAT, STREAKY, SECOND_GUESS = range(5)
HABIT_COUNT = len(HABITS)


class Repertoire(Record):
    patience: int
    biased: Habit
    cycle: Cycle
    no_repeat: Habit
    streaky: Habit
    second_guess: Suspicion


def _repertoire(rules: Rules, patience: int) -> Repertoire:
    names = ("biased", "cycle", "no-repeat", "streaky", "second-guess")
    habits = {name.replace("-", "_"): default_settings(name, rules) for name in names}
    return Repertoire.new(patience=patience, **habits)


class Mood(Record):
    habit: int
    setback: int
    """Losses less wins, since this habit's best moment."""
    run: Run
    nothing: Nothing


@bot(
    "switcher",
    "Plays as biased, cycle, no-repeat, streaky or second-guess, and takes another when it is losing.",
    parameters={"patience": Parameter(5, "the net loss that makes it change", low=1, high=MAX_ROUNDS)},
    settings=_repertoire,
)
@kernel
def switcher(match: MatchState, repertoire: Repertoire, mood: Mood) -> int:
    mood.setback = max(0, mood.setback - match.last_outcome)
    if match.played == 0:
        mood.habit = below(match, HABIT_COUNT)
    elif mood.setback >= repertoire.patience:
        mood.habit = (mood.habit + 1 + below(match, HABIT_COUNT - 1)) % HABIT_COUNT
        mood.setback = 0

    if mood.habit == BIASED:
        return biased(match, repertoire.biased, mood.nothing)
    if mood.habit == CYCLE:
        return cycle(match, repertoire.cycle, mood.nothing)
    if mood.habit == NO_REPEAT:
        return no_repeat(match, repertoire.no_repeat, mood.run)
    if mood.habit == STREAKY:
        return streaky(match, repertoire.streaky, mood.nothing)
    return second_guess(match, repertoire.second_guess, mood.nothing)
