"""The agent's side of one match in someone else's contest. Every export plays through these functions."""

from throwdown.agents.decision import AgentSettings, AgentState, decide
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Record
from throwdown.engine.chance import weighted
from throwdown.game.referee import MatchState, losing_move, settle


class AgentSeat(Record):
    match: MatchState
    chosen: int
    """The move that it last drew."""
    has_decided: bool
    """Whether `memory` holds the coming round's mix and forecast."""
    memory: AgentState


@kernel
def decide_once(settings: AgentSettings, seat: AgentSeat) -> None:
    if not seat.has_decided:
        decide(settings, seat.memory, seat.match)
        seat.has_decided = True


@kernel
def choose_move(settings: AgentSettings, seat: AgentSeat) -> int:
    decide_once(settings, seat)
    seat.chosen = weighted(seat.match, seat.memory.activations.mix[: seat.match.moves])
    return seat.chosen


@kernel
def tell_round(settings: AgentSettings, seat: AgentSeat, mine: int, theirs: int) -> None:
    """Take in a round. In place of what is not a move, mine is the one that I drew, and theirs one that lost."""
    decide_once(settings, seat)
    match = seat.match
    if not 0 <= mine < match.moves:
        mine = seat.chosen
    settle(match, mine, theirs if 0 <= theirs < match.their_moves else losing_move(match, mine, True))
    # In a match that runs on, every round is played as the last, so the guard's allowance stops growing.
    match.rounds = max(match.rounds, match.played + 1)
    seat.has_decided = False
