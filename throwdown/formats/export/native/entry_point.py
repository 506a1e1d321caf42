"""The one function that a native build offers.

In C it is `int agent_act(void *result, void *exception, void *settings, void *seat, int action, int mine, int theirs)`.
numba adds the first two, which point to 8 bytes each. It returns 0 unless the kernel raised.
"""

from throwdown.agents.decision import AgentSettings
from throwdown.compiled.jit import kernel
from throwdown.formats.export.adapters.agent_seat import AgentSeat, choose_move, decide_once, tell_round
from throwdown.game.referee import match_outcome, score_round

SYMBOL = "agent_act"
DECIDE, CHOOSE, TELL, PLAY, OUTCOME = range(5)


@kernel
def act(settings: AgentSettings, seat: AgentSeat, action: int, mine: int, theirs: int) -> int:
    """`TELL` takes in a round that another referee has ruled on; `PLAY` has Throwdown's rule on it first."""
    if action == CHOOSE:
        return choose_move(settings, seat)
    if action == OUTCOME:
        return match_outcome(seat.match)
    decide_once(settings, seat)
    if action == TELL:
        tell_round(settings, seat, int(mine), int(theirs))
    elif action == PLAY:
        score_round(seat.match, int(mine), int(theirs))
        seat.has_decided = False
    return 0
