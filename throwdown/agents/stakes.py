"""What each pair of moves is worth this round, and the equilibrium that nothing beats."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Record
from throwdown.game.referee import MatchState, outcome_of
from throwdown.search.stage import Stage, ValueGrid, fill_stage


class Stakes(Record):
    gain: Annotated[Doubles, 5, 5]
    """My move by theirs: the points, and the worth of the sticks and pot that are left, beyond the round's value."""
    safe_mix: Annotated[Doubles, 5]
    their_safe_mix: Annotated[Doubles, 5]
    stage: Stage


@kernel
def weigh_stakes(grid: ValueGrid, match: MatchState, stakes: Stakes) -> None:
    if match.moves == 3:
        for mine in range(3):
            stakes.safe_mix[mine] = stakes.their_safe_mix[mine] = 1 / 3
            for theirs in range(3):
                stakes.gain[mine, theirs] = match.pot * outcome_of(mine, theirs)
        return
    stage = stakes.stage
    fill_stage(grid, match, stage)
    for mine in range(5):
        kind, share = max(0, mine - 2), 1 / 3 if mine < 3 else 1.0
        stakes.safe_mix[mine], stakes.their_safe_mix[mine] = share * stage.mix[kind], share * stage.their_mix[kind]
        for theirs in range(5):
            if mine < 3 and theirs < 3:
                stakes.gain[mine, theirs] = stage.classic[outcome_of(mine, theirs) + 1] - stage.value
            else:
                stakes.gain[mine, theirs] = stage.payoff[kind, max(0, theirs - 2)] - stage.value
