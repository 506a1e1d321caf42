"""The kinds of strategy that a bot is made of. Each is asked once a round, and gives its chance of defecting.

A trait that is left at zero does nothing.
"""

import math
from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Doubles, Record
from throwdown.opponents.generated.dilemma.history import (
    COOPERATE,
    DEFECT,
    MAX_WINDOW,
    JointHistory,
    defections,
    latest,
)

LOOKUP, MACHINE, RETALIATOR, WATCHER, Q_LEARNER, MODELLER, ASPIRER, PERSUADABLE, PLANNER = range(9)
# What a watcher watches.
THEIR_SHARE, THEIR_EXCESS, MY_SHORTFALL = range(3)
MAX_DEPTH = 3
MAX_STATES = 16
FOR_EVER = 2**40
PLANNING_SWEEPS = 4


class Lookup(Record):
    """A chance of defecting for each run of my last moves and of theirs."""

    my_depth: int
    their_depth: int
    chances: Annotated[Doubles, 2**MAX_DEPTH, 2**MAX_DEPTH]


class Machine(Record):
    """A Moore machine: each state has a chance of defecting, and a next state for each move of theirs."""

    chances: Annotated[Doubles, MAX_STATES]
    following: Annotated[Bytes, MAX_STATES, 2]


class Retaliator(Record):
    # A defection provokes it if there were more than `tolerance` in the last `window` rounds, or in the whole match.
    tolerance: int
    window: int
    # Whether it lets pass a defection that answered one of its own, which it has not repeated.
    is_contrite: bool
    # It punishes for this many rounds, and `growth` more each time; then it cooperates for `calm`.
    punishment: int
    growth: int
    calm: int
    # After this many provocations it never cooperates again.
    patience: int
    # After this many rounds without mutual cooperation, it offers peace for two.
    truce_after: int


class Watcher(Record):
    """Defects once a figure passes a threshold."""

    figure: int
    # The figure is a mean over the last `window` rounds, or over the whole match.
    window: int
    threshold: float
    # The width over which its chance rises from 0 to 1.
    softness: float
    # Whether it defects only in reply to a defection.
    only_replies: bool


class Persuadable(Record):
    """Cooperates while it trusts, and defects while it is wary."""

    starts_wary: bool
    # It grows wary once they have defected more than this often in the last `window` rounds.
    tolerance: int
    window: int
    # It trusts again after this many cooperations in a row, and needs `growth` more each time.
    kindness: int
    growth: int
    # While it trusts, its chance of answering a defection with one.
    touchiness: float


class LearnerTraits(Record):
    rate: float
    discount: float
    exploration: float
    # What it expects of a round before it has learned anything, from 0 to 1.
    hope: float
    # How many of my last moves and of theirs make up a state: 0 or 1 of mine, and up to 2 of theirs.
    my_depth: int
    their_depth: int


class Rule(Record):
    kind: int
    is_contrary: bool
    """Whether it does the opposite."""
    retaliator: Retaliator
    watcher: Watcher
    persuadable: Persuadable
    learner: LearnerTraits
    machine: Machine
    lookup: Lookup


class RuleState(Record):
    asked: int
    state: int
    provocations: int
    rounds_left: int
    """Of punishing and then calming down."""
    rounds_at_odds: int
    truce_left: int
    level: float
    values: Annotated[Doubles, 8, 2]
    is_wary: bool


@kernel
def defection_chance(rule: Rule, history: JointHistory, state: RuleState) -> float:
    if rule.kind == LOOKUP:
        table = rule.lookup
        chance = table.chances[latest(history.mine, table.my_depth), latest(history.theirs, table.their_depth)]
    elif rule.kind == MACHINE:
        state.state = rule.machine.following[state.state, latest(history.theirs, 1)] if state.asked else 0
        chance = rule.machine.chances[state.state]
    elif rule.kind == RETALIATOR:
        chance = _retaliate(rule.retaliator, history, state)
    elif rule.kind == WATCHER:
        chance = _watch(rule.watcher, history, state)
    elif rule.kind == Q_LEARNER:
        chance = _learn_values(rule.learner, history, state)
    elif rule.kind == MODELLER:
        chance = _model_replies(rule.learner, history, state)
    elif rule.kind == PERSUADABLE:
        chance = _be_persuaded(rule.persuadable, history, state)
    elif rule.kind == PLANNER:
        chance = _plan(rule.learner, history, state)
    else:
        chance = _aspire(rule.learner, history, state)
    state.asked += 1
    return 1 - chance if rule.is_contrary else chance


@kernel
def _retaliate(traits: Retaliator, history: JointHistory, state: RuleState) -> float:
    state.rounds_left, state.truce_left = max(0, state.rounds_left - 1), max(0, state.truce_left - 1)
    seen = defections(history.theirs, traits.window) if traits.window else history.their_defections
    is_excused = state.truce_left > 0 or (traits.is_contrite and latest(history.mine, 2) == 2 * DEFECT)
    if latest(history.theirs, 1) and seen > traits.tolerance and not (state.rounds_left or is_excused):
        state.rounds_left = traits.punishment + traits.growth * state.provocations + traits.calm
        state.provocations += 1
    if 0 < traits.patience <= state.provocations:
        return DEFECT
    state.rounds_at_odds = state.rounds_at_odds + 1 if latest(history.mine | history.theirs, 1) else 0
    if 0 < traits.truce_after <= state.rounds_at_odds:
        state.rounds_at_odds, state.rounds_left, state.truce_left = 0, 0, 2
    return DEFECT if state.rounds_left > traits.calm else COOPERATE


@kernel
def _watch(traits: Watcher, history: JointHistory, state: RuleState) -> float:
    if not history.rounds or (traits.only_replies and not latest(history.theirs, 1)):
        return COOPERATE
    rounds, mine, theirs = history.rounds, history.my_defections, history.their_defections
    if traits.window:
        rounds = min(rounds, traits.window)
        mine, theirs = defections(history.mine, rounds), defections(history.theirs, rounds)
    figure = (theirs - mine if traits.figure == THEIR_EXCESS else theirs) / rounds
    if traits.figure == MY_SHORTFALL:
        state.level += (history.payoffs[COOPERATE, COOPERATE] - history.my_payoff - state.level) / rounds
        figure = state.level
    return min(max(0.5 + (figure - traits.threshold) / (traits.softness + 1e-9), 0.0), 1.0)


@kernel
def _be_persuaded(traits: Persuadable, history: JointHistory, state: RuleState) -> float:
    state.state += 1
    needed = min(traits.kindness + traits.growth * state.provocations, MAX_WINDOW)
    if not state.asked:
        state.is_wary, state.state = traits.starts_wary, 0
    elif state.is_wary and state.state >= needed and not latest(history.theirs, needed):
        state.is_wary, state.state, state.provocations = False, 0, state.provocations + 1
    elif not state.is_wary and defections(history.theirs, min(traits.window, state.state)) > traits.tolerance:
        state.is_wary, state.state = True, 0
    return DEFECT if state.is_wary else traits.touchiness * latest(history.theirs, 1)


@kernel
def _plan(traits: LearnerTraits, history: JointHistory, state: RuleState) -> float:
    """Estimates their reply to each joint move, and plays the best response to that, by value iteration."""
    counts, worths = state.values[:4], state.values[4:]
    if history.rounds > 1:
        before = 2 * latest(history.mine >> 1, 1) + latest(history.theirs >> 1, 1)
        for reply in range(2):
            counts[before, reply] = (1 - traits.rate) * counts[before, reply] + (reply == latest(history.theirs, 1))
    for _ in range(PLANNING_SWEEPS):
        for joint in range(4):
            prior = traits.hope if joint >> 1 == DEFECT else 1 - traits.hope
            defects = (counts[joint, DEFECT] + prior) / (counts[joint, COOPERATE] + counts[joint, DEFECT] + 1)
            for mine in range(2):
                worth = 0.0
                for theirs in range(2):
                    later = max(worths[2 * mine + theirs, COOPERATE], worths[2 * mine + theirs, DEFECT])
                    chance = defects if theirs == DEFECT else 1 - defects
                    worth += chance * (history.payoffs[mine, theirs] + traits.discount * later)
                worths[joint, mine] = worth
    now = 2 * latest(history.mine, 1) + latest(history.theirs, 1)
    return 1 - traits.exploration / 2 if worths[now, DEFECT] > worths[now, COOPERATE] else traits.exploration / 2


@kernel
def _learn_values(traits: LearnerTraits, history: JointHistory, state: RuleState) -> float:
    """Q-learning (Sandholm and Crites, 1996). Values are kept as their distance from its hope."""
    now, values = 2 * latest(history.theirs, traits.their_depth) + latest(history.mine, traits.my_depth), state.values
    if state.asked:
        target = history.my_payoff - traits.hope + traits.discount * max(values[now, COOPERATE], values[now, DEFECT])
        move = latest(history.mine, 1)
        values[state.state, move] += traits.rate * (target - values[state.state, move])
    state.state = now
    return 1 - traits.exploration / 2 if values[now, DEFECT] > values[now, COOPERATE] else traits.exploration / 2


@kernel
def _model_replies(traits: LearnerTraits, history: JointHistory, state: RuleState) -> float:
    """Estimates how they answer each of its moves, and makes the one that would pay more if kept up (Downing, 1975)."""
    counts = state.values
    if history.rounds > 1:
        move = latest(history.mine >> 1, 1)
        for reply in range(2):
            counts[move, reply] = (1 - traits.rate) * counts[move, reply] + (reply == latest(history.theirs, 1))
    lead = 0.0
    for move in range(2):
        # Its hope is that they will answer in kind.
        prior = traits.hope if move == DEFECT else 1 - traits.hope
        defects = (counts[move, DEFECT] + prior) / (counts[move, COOPERATE] + counts[move, DEFECT] + 1)
        worth = (1 - defects) * history.payoffs[move, COOPERATE] + defects * history.payoffs[move, DEFECT]
        lead += worth if move == DEFECT else -worth
    return 1 - traits.exploration / 2 if lead > 0 else traits.exploration / 2


@kernel
def _aspire(traits: LearnerTraits, history: JointHistory, state: RuleState) -> float:
    """Repeats what paid more than it hoped for, and avoids what paid less (Macy and Flache, 2002)."""
    if state.asked:
        stimulus = math.tanh(3 * (history.my_payoff - traits.hope))
        toward = latest(history.mine, 1) if stimulus > 0 else 1 - latest(history.mine, 1)
        state.level += traits.rate * abs(stimulus) * (toward - state.level)
    return traits.exploration / 2 + (1 - traits.exploration) * state.level
