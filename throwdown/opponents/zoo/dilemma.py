"""The classic strategies of the prisoner's dilemma. They play any two-move game in which both can gain."""

from collections.abc import Sequence
from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Nothing, Record
from throwdown.engine.chance import uniform
from throwdown.game.moves import cooperative_move
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.opponents.bot import Parameter, Plays, bot, cooperation_first

AXELROD = "Axelrod, The Evolution of Cooperation, 1984"
CALMING_ROUNDS = 2


class Roles(Record):
    """Which move is which, since a game's file may list them in either order."""

    cooperate: int
    defect: int


def _roles(rules: Rules) -> Roles:
    cooperate = cooperative_move(rules.game.payoffs)
    return Roles.new(cooperate=cooperate, defect=1 - cooperate)


class MemoryOne(Record):
    """Its chances of cooperating."""

    roles: Roles
    first: float
    after: Annotated[Doubles, 4]
    """After both cooperated, after they alone defected, after I alone did, and after both did."""


def _memory_one(rules: Rules, after: Sequence[float], first: float = 1) -> MemoryOne:
    return MemoryOne.new(roles=_roles(rules), first=first, after=after)


def _extortion(rules: Rules, factor: float) -> MemoryOne:
    """Press and Dyson's equation 12, with their phi at half of the most that it can be."""
    (reward, sucker), (temptation, punishment) = cooperation_first(rules.game.in_units)
    gain, loss = temptation - punishment, punishment - sucker
    steps = (factor - 1) * (reward - punishment), loss + factor * gain, gain + factor * loss
    phi = 0.5 / max(steps)
    return _memory_one(rules, (1 - phi * steps[0], 1 - phi * steps[1], phi * steps[2], 0))


@bot(
    "cooperator",
    "Always cooperates.",
    group="dilemma",
    source=AXELROD,
    plays=Plays.TWO_MOVES,
    settings=lambda rules: _memory_one(rules, (1, 1, 1, 1)),
)
@bot(
    "defector",
    "Always defects.",
    group="dilemma",
    source=AXELROD,
    plays=Plays.TWO_MOVES,
    settings=lambda rules: _memory_one(rules, (0, 0, 0, 0), first=0),
)
@bot(
    "tit-for-tat",
    "Cooperates first, then does as the opponent last did.",
    group="dilemma",
    source=f"Anatol Rapoport, in {AXELROD}",
    plays=Plays.TWO_MOVES,
    settings=lambda rules: _memory_one(rules, (1, 0, 1, 0)),
)
@bot(
    "generous-tit-for-tat",
    "Tit for tat that now and then forgives a defection.",
    group="dilemma",
    source="Nowak and Sigmund, 1992",
    plays=Plays.TWO_MOVES,
    parameters={"generosity": Parameter(0.333, "the chance that it forgives", low=0, high=1)},
    settings=lambda rules, generosity: _memory_one(rules, (1, generosity, 1, generosity)),
)
@bot(
    "win-stay-lose-shift",
    "Cooperates first; repeats its move if the opponent cooperated, and otherwise changes it.",
    group="dilemma",
    source="Nowak and Sigmund, 1993",
    plays=Plays.TWO_MOVES,
    settings=lambda rules: _memory_one(rules, (1, 0, 0, 1)),
)
@bot(
    "extortioner",
    "Holds its gain over mutual defection to a multiple of the opponent's: a zero-determinant strategy.",
    group="dilemma",
    source="Press and Dyson, 2012",
    plays=Plays.DILEMMA,
    parameters={"factor": Parameter(2.0, "that multiple", low=1, high=100)},
    settings=_extortion,
)
@kernel
def memory_one(match: MatchState, chances: MemoryOne, memory: Nothing) -> int:
    roles = chances.roles
    last_round = 2 * (match.my_last == roles.defect) + (match.their_last == roles.defect)
    chance = chances.after[last_round] if match.played else chances.first
    return roles.cooperate if uniform(match) < chance else roles.defect


class Defections(Record):
    count: int


@bot(
    "tit-for-two-tats",
    "Defects only after two defections running.",
    group="dilemma",
    source=AXELROD,
    plays=Plays.TWO_MOVES,
    settings=_roles,
)
@kernel
def tit_for_two_tats(match: MatchState, roles: Roles, running: Defections) -> int:
    running.count = running.count + 1 if match.their_last == roles.defect else 0
    return roles.defect if running.count >= 2 else roles.cooperate


@bot(
    "grudger",
    "Cooperates until the opponent defects, and never again.",
    group="dilemma",
    source=f"James Friedman, in {AXELROD}",
    plays=Plays.TWO_MOVES,
    settings=_roles,
)
@kernel
def grudger(match: MatchState, roles: Roles, seen: Defections) -> int:
    seen.count += match.their_last == roles.defect
    return roles.defect if seen.count else roles.cooperate


class Punishment(Record):
    defections: int
    rounds_left: int
    """Of punishing and then calming down."""


@bot(
    "gradual",
    "Answers a defection with as many as the opponent has made in all, then cooperates twice.",
    group="dilemma",
    source="Beaufils, Delahaye and Mathieu, 1996",
    plays=Plays.TWO_MOVES,
    settings=_roles,
)
@kernel
def gradual(match: MatchState, roles: Roles, punishment: Punishment) -> int:
    punishment.rounds_left = max(0, punishment.rounds_left - 1)
    if match.their_last == roles.defect:
        punishment.defections += 1
        if punishment.rounds_left == 0:
            punishment.rounds_left = punishment.defections + CALMING_ROUNDS
    return roles.defect if punishment.rounds_left > CALMING_ROUNDS else roles.cooperate
