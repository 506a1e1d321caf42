"""How a generated bot chooses the kind of its move: classic, dynamite or water. Any classic bot supplies the rest.

A habit is one or two styles, and a style is a few traits. A trait that is left at zero does nothing.
"""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Doubles, Record
from throwdown.engine.chance import uniform
from throwdown.game.referee import SCISSORS, MatchState
from throwdown.opponents.pacing import affordable_share, rounds_left
from throwdown.search.stage import CLASSIC_KIND, DYNAMITE_KIND, WATER_KIND

# Tables by pot count larger pots as this one.
HABIT_POTS = 6
NO_OPINION = -1


class Style(Record):
    # The chance of each kind, by pot.
    dynamite: Annotated[Doubles, HABIT_POTS]
    water: Annotated[Doubles, HABIT_POTS]
    # Keeps sticks for the largest pots, supposing that it throws at them with this chance.
    appetite: float
    # Holds its sticks until this share of the match has gone.
    patience: float
    # Throws every stick it has once there are fewer than this many rounds left for each.
    clearance: float
    # Holds its sticks unless it trails by this much; if negative, unless it leads by as much.
    deficit: int
    # Throws dynamite in the first `burst` rounds of every `period`.
    period: int
    burst: int
    # Its reply to the last round, by its own kind and theirs, and how often it gives it. Classic is no reply.
    replies: Annotated[Bytes, 3, 3]
    reply_chance: float
    # Water, once they have thrown dynamite at this pot this many times running.
    provocation: int
    # Counters the kind that has at least this share of their moves at this pot.
    suspicion: float
    # Whether it throws water even at an opponent who has no sticks.
    wastes_water: bool


class Habit(Record):
    styles: Annotated[list[Style], 2]
    # It changes style after this many rounds; never, if 0.
    stint: int
    # Whether it keeps a style that gained points over its stint.
    keeps_winner: bool
    # The share of its counts at a pot that it drops when that pot comes again.
    forgetting: float


class HabitMemory(Record):
    style: int
    net_at_review: float
    last_pot: int
    their_kinds: Annotated[Doubles, HABIT_POTS, 3]
    their_streaks: Annotated[Doubles, HABIT_POTS]


@kernel
def choose_kind(match: MatchState, habit: Habit, memory: HabitMemory) -> int:
    """The kind of this round's move. Call it exactly once a round."""
    if match.played > 0:
        _remember(match, habit, memory)
    pot = memory.last_pot = min(match.pot, HABIT_POTS) - 1
    style = habit.styles[memory.style]

    kind = _counter(style, memory, pot) if match.their_sticks > 0 or style.wastes_water else NO_OPINION
    if kind == NO_OPINION:
        kind = _reply(match, style)
    if kind == NO_OPINION:
        kind = _by_pot(match, style, pot)

    if kind == DYNAMITE_KIND and match.my_sticks == 0:
        return CLASSIC_KIND
    if kind == WATER_KIND and match.their_sticks == 0 and not style.wastes_water:
        return CLASSIC_KIND
    return kind


@kernel
def _kind_of(move: int) -> int:
    return max(move - SCISSORS, CLASSIC_KIND)


@kernel
def _remember(match: MatchState, habit: Habit, memory: HabitMemory) -> None:
    pot, their_kind = memory.last_pot, _kind_of(match.their_last)
    for kind in range(3):
        memory.their_kinds[pot, kind] *= 1 - habit.forgetting
    memory.their_kinds[pot, their_kind] += 1
    memory.their_streaks[pot] = memory.their_streaks[pot] + 1 if their_kind == DYNAMITE_KIND else 0
    if habit.stint > 0 and match.played % habit.stint == 0:
        net = match.my_score - match.their_score
        if not (habit.keeps_winner and net > memory.net_at_review):
            memory.style = 1 - memory.style
        memory.net_at_review = net


@kernel
def _counter(style: Style, memory: HabitMemory, pot: int) -> int:
    if 0 < style.provocation <= memory.their_streaks[pot]:
        return WATER_KIND
    if style.suspicion > 0:
        seen = memory.their_kinds[pot]
        # The extra one keeps a single sighting from counting as a habit.
        enough = style.suspicion * (seen[CLASSIC_KIND] + seen[DYNAMITE_KIND] + seen[WATER_KIND] + 1)
        if seen[DYNAMITE_KIND] > enough:
            return WATER_KIND
        if seen[WATER_KIND] > enough:
            return CLASSIC_KIND
    return NO_OPINION


@kernel
def _reply(match: MatchState, style: Style) -> int:
    reply = int(style.replies[_kind_of(match.my_last), _kind_of(match.their_last)])
    return reply if reply != CLASSIC_KIND and uniform(match) < style.reply_chance else NO_OPINION


@kernel
def _by_pot(match: MatchState, style: Style, pot: int) -> int:
    dynamite, draw = _dynamite_chance(match, style, pot), uniform(match)
    if draw < dynamite:
        return DYNAMITE_KIND
    return WATER_KIND if draw < dynamite + style.water[pot] else CLASSIC_KIND


@kernel
def _dynamite_chance(match: MatchState, style: Style, pot: int) -> float:
    left = rounds_left(match)
    if left < style.clearance * match.my_sticks:
        return 1.0
    if match.played < style.patience * (match.played + left):
        return 0.0
    behind = match.their_score - match.my_score
    if style.deficit != 0 and behind / style.deficit < 1:
        return 0.0
    if style.period > 0 and match.played % style.period < style.burst:
        return 1.0
    return style.dynamite[pot] * (affordable_share(match, style.appetite) if style.appetite > 0 else 1.0)
