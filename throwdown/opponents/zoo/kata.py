"""The kata's bots that throw dynamite. Where the rules give them none, they play on without it."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Nothing, Record
from throwdown.engine.chance import random_classic, uniform
from throwdown.game.referee import DRAW, DYNAMITE, LOSE, MatchState
from throwdown.opponents.bot import bot
from throwdown.opponents.zoo.common import KATA
from throwdown.opponents.zoo.frequency import MoveCounts, bias_breaker
from throwdown.opponents.zoo.reactive import game_theory, game_theory_defence

LONGEST_REVIEW = 14


@bot("dynamite-on-draw", "Dynamite after a draw while it has any; otherwise random.", group="kata", source=KATA)
@kernel
def dynamite_on_draw(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    drew = match.played > 0 and match.last_outcome == DRAW
    return DYNAMITE if drew and match.my_sticks > 0 else random_classic(match)


class GuesstimaterState(Record):
    strategy: int
    rounds: int
    """Since the last change of strategy."""
    tally: MoveCounts
    outcomes: Annotated[Bytes, LONGEST_REVIEW]


@bot(
    "guesstimater",
    "Takes bias-breaker, game-theory and game-theory-defence in turn as each fails; paces its sticks.",
    group="kata",
    source=f"{KATA}, rebuilt from a blog post",
)
@kernel
def guesstimater(match: MatchState, nothing: Nothing, state: GuesstimaterState) -> int:
    if match.played > 0:
        _review_last_round(state, match.last_outcome)
    # It is asked every round, so that its counts are whole when its turn comes.
    against_bias = bias_breaker(match, nothing, state.tally)
    if uniform(match) * _rounds_left(match) < match.my_sticks:
        return DYNAMITE
    if state.strategy == 0:
        return against_bias
    if state.strategy == 1:
        return game_theory(match, nothing, nothing)
    return game_theory_defence(match, nothing, nothing)


@kernel
def _review_last_round(state: GuesstimaterState, outcome: int) -> None:
    state.outcomes[state.rounds % LONGEST_REVIEW] = outcome
    state.rounds += 1
    if _lately(state, LOSE, 5) == 5 or _lately(state, LOSE, 10) >= 6 or _lately(state, DRAW, 14) >= 7:
        state.strategy, state.rounds = (state.strategy + 1) % 3, 0


@kernel
def _lately(state: GuesstimaterState, outcome: int, rounds: int) -> int:
    """How many of the last `rounds` rounds ended so, since the last change."""
    count = 0
    for index in range(max(0, state.rounds - rounds), state.rounds):
        if state.outcomes[index % LONGEST_REVIEW] == outcome:
            count += 1
    return count


@kernel
def _rounds_left(match: MatchState) -> float:
    """An estimate of the rounds left, if the leader keeps its pace: at the start, a point every other round."""
    left = float(match.rounds - match.played)
    if match.target == 0:
        return left
    lead = max(match.my_score, match.their_score)
    pace = (lead + 10) / (match.played + 20)
    return min(left, (match.target - lead) / pace)
