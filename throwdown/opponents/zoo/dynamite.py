"""The equilibrium bot, and bots that time their dynamite and water."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Nothing, Record
from throwdown.engine.chance import random_classic, uniform, weighted
from throwdown.game.referee import DYNAMITE, SCISSORS, WATERBOMB, MatchState
from throwdown.opponents.bot import Plays, bot
from throwdown.opponents.pacing import affordable_share
from throwdown.search.equilibrium import solve
from throwdown.search.stage import CLASSIC_KIND, Stage, ValueGrid, fill_stage

WATCHED_POTS = 8


@bot(
    "equilibrium",
    "The equilibrium of the point difference under the rules in force.",
    plays=Plays.ZERO_SUM,
    settings=solve,
)
@kernel
def equilibrium(match: MatchState, grid: ValueGrid, stage: Stage) -> int:
    if not match.has_classic_moves:
        return weighted(match, match.safe_mix[: match.moves])
    fill_stage(grid, match, stage)
    kind = weighted(match, stage.mix)
    return random_classic(match) if kind == CLASSIC_KIND else SCISSORS + kind


@bot("pacer", "Spends its sticks evenly, on the largest pots; otherwise random.", plays=Plays.DYNAMITE)
@kernel
def pacer(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return DYNAMITE if uniform(match) < affordable_share(match, 1.0) else random_classic(match)


class MovesByPot(Record):
    last_pot: int
    their_moves: Annotated[Bytes, WATCHED_POTS]
    """What the opponent threw the last time that the pot was each size."""


@bot(
    "water-trap",
    "Water at any pot where the opponent threw dynamite last time; otherwise random.",
    plays=Plays.DYNAMITE,
)
@kernel
def water_trap(match: MatchState, settings: Nothing, seen: MovesByPot) -> int:
    seen.their_moves[seen.last_pot] = match.their_last
    seen.last_pot = min(match.pot, WATCHED_POTS) - 1
    expects_dynamite = seen.their_moves[seen.last_pot] == DYNAMITE and match.their_sticks > 0
    return WATERBOMB if expects_dynamite else random_classic(match)
