"""How a generated bot plays a dilemma: a few rules, a way to choose among them, and perhaps a scripted test."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Doubles, Record
from throwdown.engine.chance import uniform
from throwdown.game.referee import MatchState
from throwdown.opponents.generated.dilemma.history import COOPERATE, DEFECT, JointHistory, add_round, latest
from throwdown.opponents.generated.dilemma.strategies import Rule, RuleState, defection_chance

MAX_RULES = 5
MAX_SCRIPT = 32
# How it chooses among its rules. The first plays until the choice says otherwise.
ALONE, PROBE, HANDSHAKE, TRIGGER, IN_TURN, WHEN_POOR, WHEN_IGNORED, VOTE, BY_LOT, BEST_SO_FAR = range(10)


class FixedMoves(Record):
    """Moves that it makes whatever happens, from the round `start`."""

    start: int
    length: int
    moves: Annotated[Bytes, MAX_SCRIPT]
    password: int
    """The moves that a handshake expects meanwhile, as in `JointHistory`."""
    is_forgotten: bool
    """Whether it afterwards overlooks what happened."""


class DilemmaSettings(Record):
    cooperate: int
    """Which of the game's moves that is."""
    payoffs: Annotated[Doubles, 2, 2]
    choice: int
    period: int
    """The rounds between reviews of its choice; for a trigger, the defections that set it off."""
    threshold: float
    relents: bool
    """Whether a prober stops exploiting once it is hit back."""
    sneakiness: float
    """The chance that it defects where it would have cooperated."""
    souring: float
    """What each round adds to that chance."""
    generosity: float
    """The chance that it cooperates where it would have defected."""
    script: FixedMoves
    n_rules: int
    rules: Annotated[list[Rule], MAX_RULES]


class DilemmaState(Record):
    history: JointHistory
    active: int
    earned: float
    """Since the last review."""
    replies: Annotated[Doubles, 2, 2]
    """How often each of my moves was followed by each of theirs."""
    chances: Annotated[Doubles, MAX_RULES]
    scores: Annotated[Doubles, MAX_RULES]
    rules: Annotated[list[RuleState], MAX_RULES]


@kernel
def dilemma_step(match: MatchState, settings: DilemmaSettings, state: DilemmaState) -> int:
    script = settings.script
    _remember(match, settings, state)
    if 0 <= match.played - script.start < script.length:
        return settings.cooperate ^ int(script.moves[match.played - script.start])
    if script.length and match.played == script.start + script.length:
        _judge_script(settings, state)
    for index in range(settings.n_rules):
        state.chances[index] = defection_chance(settings.rules[index], state.history, state.rules[index])
    chance = _chosen_chance(match, settings, state)
    sneakiness = min(settings.sneakiness + settings.souring * match.played, 1.0)
    return settings.cooperate ^ (uniform(match) < chance * (1 - settings.generosity) + (1 - chance) * sneakiness)


@kernel
def _remember(match: MatchState, settings: DilemmaSettings, state: DilemmaState) -> None:
    history = state.history
    if not match.played:
        for mine in range(2):
            for theirs in range(2):
                history.payoffs[mine, theirs] = settings.payoffs[mine, theirs]
        return
    mine, theirs = match.my_last ^ settings.cooperate, match.their_last ^ settings.cooperate
    state.replies[latest(history.mine, 1), theirs] += 1
    add_round(history, mine, theirs)
    state.earned += history.my_payoff
    for index in range(settings.n_rules):
        state.scores[index] += state.chances[index] * (
            history.payoffs[DEFECT, theirs] - history.payoffs[COOPERATE, theirs]
        )


@kernel
def _judge_script(settings: DilemmaSettings, state: DilemmaState) -> None:
    history, seen = state.history, latest(state.history.theirs, settings.script.length)
    if settings.choice == PROBE:
        state.active = seen == 0
    elif settings.choice == HANDSHAKE:
        state.active = seen != settings.script.password
    if settings.script.is_forgotten:
        history.rounds = history.mine = history.theirs = history.my_defections = history.their_defections = 0


@kernel
def _chosen_chance(match: MatchState, settings: DilemmaSettings, state: DilemmaState) -> float:
    choice, count = settings.choice, settings.n_rules
    if choice in (VOTE, BY_LOT):
        share = 0.0
        for index in range(count):
            share += state.chances[index] / count
        return share if choice == BY_LOT else 1.0 if share > settings.threshold else 0.0
    if choice == BEST_SO_FAR:
        for index in range(count):
            if state.scores[index] > state.scores[state.active]:
                state.active = index
    elif choice == TRIGGER:
        state.active = state.history.their_defections >= settings.period
    elif choice == PROBE and settings.relents and state.active and latest(state.history.theirs, 1):
        state.active = 0
        return COOPERATE
    elif settings.period and match.played and match.played % settings.period == 0:
        _review(settings, state)
    return state.chances[state.active]


@kernel
def _review(settings: DilemmaSettings, state: DilemmaState) -> None:
    if settings.choice == WHEN_IGNORED:
        after_cooperating = state.replies[COOPERATE, DEFECT] / (
            state.replies[COOPERATE, COOPERATE] + state.replies[COOPERATE, DEFECT] + 1
        )
        after_defecting = (state.replies[DEFECT, DEFECT] + 1) / (
            state.replies[DEFECT, COOPERATE] + state.replies[DEFECT, DEFECT] + 1
        )
        state.active = after_defecting - after_cooperating < settings.threshold
    elif (
        settings.choice == IN_TURN
        or state.earned < settings.threshold * settings.period * settings.payoffs[COOPERATE, COOPERATE]
    ):
        state.active = (state.active + 1) % settings.n_rules
    state.earned = 0
