"""One round of an agent's thought: observe, run the network, guard. Exports are made from this and what it imports."""

from throwdown.agents.forward import Activity, Network, forward
from throwdown.agents.guard import Purse, guard
from throwdown.agents.observation import Layout, Recent, observe_moves, observe_predictors
from throwdown.agents.stakes import Stakes, weigh_stakes
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Record
from throwdown.game.referee import MatchState
from throwdown.predictors.bank import Bank
from throwdown.predictors.plan import BankPlan
from throwdown.search.stage import ValueGrid


class Brain(Record):
    """An agent under one set of rules. All its matches share it."""

    guarded: bool
    max_loss: float
    layout: Layout
    plan: BankPlan
    grid: ValueGrid
    network: Network


class Mind(Record):
    """What an agent remembers of one match."""

    purse: Purse
    recent: Recent
    stakes: Stakes
    activity: Activity
    bank: Bank


@kernel
def think(brain: Brain, mind: Mind, match: MatchState) -> None:
    """Leave this round's mixed strategy in `mind.activity.mix`. Call it once before every round."""
    features = mind.activity.features[: brain.layout.length]
    weigh_stakes(brain.grid, match, mind.stakes)
    if brain.layout.n_votes:
        observe_predictors(brain.layout, brain.plan, mind.bank, mind.recent, mind.stakes, match, features)
    else:
        observe_moves(brain.layout, mind.recent, match, 0, features)
    forward(brain.network, brain.layout, match, mind.activity)
    if brain.guarded:
        guard(mind.purse, brain.max_loss, mind.stakes, match, mind.activity.mix[: match.moves])
