"""An agent's decision in one round: observe, run the network, guard. Exports are made from this and what it imports."""

from throwdown.agents.forward import Activations, CompiledNetwork, forward
from throwdown.agents.guard.budget import RiskBudget, guard, repair
from throwdown.agents.guard.stage_game import Solution, StageGame, fill_stage_game
from throwdown.agents.observation import Layout, Recent, observe_moves, observe_predictors
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Record
from throwdown.game.referee import MatchState
from throwdown.predictors.bank import Bank
from throwdown.predictors.plan import BankPlan


class AgentSettings(Record):
    """An agent under one set of rules. All its matches share it."""

    guarded: bool
    max_loss: float
    layout: Layout
    plan: BankPlan
    solution: Solution
    network: CompiledNetwork


class AgentState(Record):
    """What an agent remembers of one match."""

    budget: RiskBudget
    recent: Recent
    stage_game: StageGame
    activations: Activations
    bank: Bank


@kernel
def decide(settings: AgentSettings, memory: AgentState, match: MatchState) -> None:
    """Leave this round's mixed strategy in `memory.activations.mix`. Call it once before every round."""
    features = memory.activations.features[: settings.layout.length]
    fill_stage_game(settings.solution, match, memory.stage_game)
    if settings.layout.n_votes:
        observe_predictors(
            settings.layout, settings.plan, memory.bank, memory.recent, memory.stage_game, match, features
        )
    else:
        observe_moves(settings.layout, memory.recent, match, 0, features)
    forward(settings.network, settings.layout, match, memory.activations)
    mix = memory.activations.mix[: match.moves]
    repair(mix, memory.stage_game.safe_mix[:])
    repair(memory.activations.forecast[: match.moves], memory.stage_game.their_safe_mix[:])
    if settings.guarded:
        guard(memory.budget, settings.max_loss, memory.stage_game, match, mix)
