"""When a generated bot changes tactic, and when it plays at random."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Doubles, Record
from throwdown.engine.chance import below, uniform
from throwdown.game.referee import MatchState
from throwdown.opponents.responses import is_plain

MAX_TACTICS = 4
MAX_SCRIPT = 1024

# Kinds of tactic.
SCRIPT, ODDS, ANSWER, SELECTION = range(4)
# Ways of moving between tactics.
STAY, IN_TURN, AT_RANDOM, WHEN_LOSING, BEST_SO_FAR = range(5)


class Script(Record):
    length: int
    moves: Annotated[Bytes, MAX_SCRIPT]


class TacticSchedule(Record):
    n_tactics: int
    switching: int
    period: int
    """The rounds between changes of tactic, or looks at the score."""
    noise: float
    random_opening: int
    bails_at: float
    """It plays at random while this far behind; 0 for never."""
    bails_for_good: bool


class ScheduleState(Record):
    active: int
    bailed: bool
    lead_before: float
    picks: Annotated[Bytes, MAX_TACTICS]
    earnings: Annotated[Doubles, MAX_TACTICS]


@kernel
def switch_tactic(match: MatchState, schedule: TacticSchedule, state: ScheduleState) -> None:
    """Set the active tactic. Call it once a round, before the tactics pick."""
    if schedule.switching == BEST_SO_FAR and is_plain(match, match.their_last):
        for index in range(schedule.n_tactics):
            payoff = match.payoffs[state.picks[index]][match.their_last]
            state.earnings[index] += payoff - state.earnings[index] / schedule.period
        for index in range(schedule.n_tactics):
            if state.earnings[index] > state.earnings[state.active]:
                state.active = index
    elif schedule.switching == AT_RANDOM:
        if uniform(match) * schedule.period < 1:
            state.active = below(match, schedule.n_tactics)
    elif schedule.switching != STAY and match.played > 0 and match.played % schedule.period == 0:
        lead = match.my_score - match.their_score
        if schedule.switching == IN_TURN or lead < state.lead_before:
            state.active = (state.active + 1) % schedule.n_tactics
        state.lead_before = lead


@kernel
def plays_at_random(match: MatchState, schedule: TacticSchedule, state: ScheduleState) -> bool:
    behind = schedule.bails_at > 0 and match.their_score - match.my_score >= schedule.bails_at
    state.bailed = behind or (state.bailed and schedule.bails_for_good)
    return state.bailed or match.played < schedule.random_opening or uniform(match) < schedule.noise
