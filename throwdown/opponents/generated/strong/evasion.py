"""Playing at random so as not to be read: for part of the time, or whenever its own moves stop paying."""

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Record
from throwdown.engine.chance import random_classic, uniform
from throwdown.game.referee import MatchState


class Evasion(Record):
    random_opening: int
    random_share: float
    stretch: float
    """After this many rounds on average, it decides again whether to play at random."""
    decay: float
    floor: float
    """It plays at random while the fading score of the moves that it meant to play is below this."""


class EvasionState(Record):
    in_random_stretch: bool
    intended: int
    score: float


@kernel
def evade(match: MatchState, evasion: Evasion, state: EvasionState, intended: int) -> int:
    """The intended move, or a random one. Call it once a round."""
    if match.played > 0:
        state.score = evasion.decay * state.score + match.payoffs[state.intended][match.their_last]
    state.intended = intended
    if uniform(match) * evasion.stretch < 1:
        state.in_random_stretch = uniform(match) < evasion.random_share
    if state.in_random_stretch or state.score < evasion.floor or match.played < evasion.random_opening:
        return random_classic(match)
    return intended
