"""The game of a single round: what each pair of moves is worth, and the equilibrium that nothing beats."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Record
from throwdown.game.referee import MAX_MOVES, MatchState, outcome_of
from throwdown.search.stage import Stage, ValueGrid, fill_stage


class Solution(Record):
    """A game solved ahead of the match: as a `grid` under Dynamite, and otherwise as one `mix` and its `gain`."""

    mix: Annotated[Doubles, MAX_MOVES]
    gain: Annotated[Doubles, MAX_MOVES, MAX_MOVES]
    grid: ValueGrid


class StageGame(Record):
    safe_mix: Annotated[Doubles, MAX_MOVES]
    their_safe_mix: Annotated[Doubles, MAX_MOVES]
    gain: Annotated[Doubles, MAX_MOVES, MAX_MOVES]
    """My move by theirs: the points, and the worth of the sticks and pot that are left, beyond the round's value."""
    dynamite: Stage


@kernel
def fill_stage_game(solution: Solution, match: MatchState, game: StageGame) -> None:
    if not match.has_dynamite:
        for mine in range(match.moves):
            game.safe_mix[mine] = game.their_safe_mix[mine] = solution.mix[mine]
            for theirs in range(match.moves):
                game.gain[mine, theirs] = match.pot * solution.gain[mine, theirs]
        return
    stage = game.dynamite
    fill_stage(solution.grid, match, stage)
    for mine in range(5):
        kind, share = max(0, mine - 2), 1 / 3 if mine < 3 else 1.0
        game.safe_mix[mine], game.their_safe_mix[mine] = share * stage.mix[kind], share * stage.their_mix[kind]
        for theirs in range(5):
            if mine < 3 and theirs < 3:
                game.gain[mine, theirs] = stage.classic[outcome_of(mine, theirs) + 1] - stage.value
            else:
                game.gain[mine, theirs] = stage.payoff[kind, max(0, theirs - 2)] - stage.value
