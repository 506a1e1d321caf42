"""The game of a single round: what each pair of moves is worth, and the mix that no opponent gains against."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Record
from throwdown.game.referee import MAX_MOVES, MatchState, outcome_of
from throwdown.search.stage import Stage, ValueGrid, fill_stage


class StageGame(Record):
    """Tables are by the move that I choose, and then the one that they really throw."""

    pot: int
    """That of the round for which it was filled."""
    safe_mix: Annotated[Doubles, MAX_MOVES]
    their_safe_mix: Annotated[Doubles, MAX_MOVES]
    gain: Annotated[Doubles, MAX_MOVES, MAX_MOVES]
    """My points. In a zero-sum game they count from the round's value, with the worth of any sticks and pot left."""
    withheld: Annotated[Doubles, MAX_MOVES, MAX_MOVES]
    """How far they fall short of the round's fair value. In a zero-sum game it is my gain."""
    dynamite: Stage


@kernel
def fill_stage_game(grid: ValueGrid, match: MatchState, game: StageGame) -> None:
    """`grid` is read only under Dynamite. A `game` is for one match."""
    if match.has_dynamite:
        _fill_dynamite(grid, match, game)
    elif match.played == 0 or game.pot != match.pot:
        game.pot = match.pot
        for move in range(MAX_MOVES):
            game.safe_mix[move], game.their_safe_mix[move] = match.safe_mix[move], match.their_safe_mix[move]
        for theirs in range(match.their_moves):
            _fill_column(match, game, theirs)


@kernel
def _fill_column(match: MatchState, game: StageGame, theirs: int) -> None:
    my_slip, their_slip, luck = 0.0, 0.0, 0.0
    for mine in range(match.moves):
        my_slip += match.noise / match.moves * match.payoffs[mine][theirs]
        their_slip += match.noise / match.moves * match.their_payoffs[theirs][mine]
    for mine in range(match.moves):
        game.gain[mine, theirs] = (1 - match.noise) * match.payoffs[mine][theirs] + my_slip
        game.withheld[mine, theirs] = match.value - (1 - match.noise) * match.their_payoffs[theirs][mine] - their_slip
        luck += match.safe_mix[mine] * game.withheld[mine, theirs]
    for mine in range(match.moves * int(match.is_zero_sum)):
        # Noise lets a thrown move beat the equilibrium by luck. Measured from the equilibrium's own gain, that luck
        # cancels, and the guard cannot spend it. docs/guard.md has the proof.
        gain = match.pot * (game.withheld[mine, theirs] - (luck if match.noise else 0.0))
        game.gain[mine, theirs] = game.withheld[mine, theirs] = gain


@kernel
def _fill_dynamite(grid: ValueGrid, match: MatchState, game: StageGame) -> None:
    stage = game.dynamite
    fill_stage(grid, match, stage)
    for mine in range(5):
        kind, share = max(0, mine - 2), 1 / 3 if mine < 3 else 1.0
        game.safe_mix[mine], game.their_safe_mix[mine] = share * stage.mix[kind], share * stage.their_mix[kind]
        for theirs in range(5):
            if mine < 3 and theirs < 3:
                gain = stage.classic[outcome_of(mine, theirs) + 1] - stage.value
            else:
                gain = stage.payoff[kind, max(0, theirs - 2)] - stage.value
            game.gain[mine, theirs] = game.withheld[mine, theirs] = gain
