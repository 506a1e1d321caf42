"""A bot that changes its habit when it is losing."""

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Nothing, Record
from throwdown.engine.chance import below
from throwdown.game.referee import MatchState
from throwdown.game.rules import MAX_ROUNDS, Rules
from throwdown.opponents.bot import Parameter, bot, default_settings
from throwdown.opponents.zoo.fixed import Cycle, cycle
from throwdown.opponents.zoo.habits import CounterDepth, HabitSettings, Streak, biased, no_repeat, second_guess, streaky

HABITS = BIASED, CYCLE, NO_REPEAT, STREAKY, SECOND_GUESS = range(5)
HABIT_COUNT = len(HABITS)


class SwitcherSettings(Record):
    patience: int
    biased: HabitSettings
    cycle: Cycle
    no_repeat: HabitSettings
    streaky: HabitSettings
    second_guess: CounterDepth


def _switcher_settings(rules: Rules, patience: int) -> SwitcherSettings:
    names = ("biased", "cycle", "no-repeat", "streaky", "second-guess")
    habits = {name.replace("-", "_"): default_settings(name, rules) for name in names}
    return SwitcherSettings.new(patience=patience, **habits)


class SwitcherState(Record):
    habit: int
    setback: int
    """Losses less wins, since this habit's best moment."""
    run: Streak
    nothing: Nothing


@bot(
    "switcher",
    "Plays as biased, cycle, no-repeat, streaky or second-guess, and takes another when it is losing.",
    parameters={"patience": Parameter(5, "the net loss that makes it change", low=1, high=MAX_ROUNDS)},
    settings=_switcher_settings,
)
@kernel
def switcher(match: MatchState, settings: SwitcherSettings, state: SwitcherState) -> int:
    state.setback = max(0, state.setback - match.last_outcome)
    if match.played == 0:
        state.habit = below(match, HABIT_COUNT)
    elif state.setback >= settings.patience:
        state.habit = (state.habit + 1 + below(match, HABIT_COUNT - 1)) % HABIT_COUNT
        state.setback = 0

    if state.habit == BIASED:
        return biased(match, settings.biased, state.nothing)
    if state.habit == CYCLE:
        return cycle(match, settings.cycle, state.nothing)
    if state.habit == NO_REPEAT:
        return no_repeat(match, settings.no_repeat, state.run)
    if state.habit == STREAKY:
        return streaky(match, settings.streaky, state.nothing)
    return second_guess(match, settings.second_guess, state.nothing)
