"""An agent's decision in one round: observe, run the network, guard. Exports are made from this and what it imports."""

from typing import Annotated

from throwdown.agents.forward import Activations, CompiledNetwork, forward
from throwdown.agents.guard.budget import RiskBudget, guard, repair
from throwdown.agents.guard.stage_game import StageGame, fill_stage_game
from throwdown.agents.observation import Layout, Recent, observe_moves, observe_predictors
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Longs, Record
from throwdown.game.referee import MAX_MOVES, MatchState
from throwdown.predictors.bank import Bank
from throwdown.predictors.plan import BankPlan
from throwdown.search.stage import ValueGrid


class AgentSettings(Record):
    """An agent, for games of one size or for one set of Dynamite's rules. All its matches share it."""

    guarded: bool
    max_loss: float
    layout: Layout
    plan: BankPlan
    grid: ValueGrid
    network: CompiledNetwork


class HandicapState(Record):
    """A change to the play of a league's snapshot in one match, which gives the learner a habit to find."""

    sharpness: float
    """The logits' factor; 0 for no handicap. A large one makes it play its favourite move, and so predictable."""
    order: Annotated[Longs, MAX_MOVES]
    """Which logit each move gets."""
    bias: Annotated[Doubles, MAX_MOVES]
    odds: Annotated[Doubles, MAX_MOVES]


class AgentState(Record):
    """What an agent remembers of one match."""

    handicap: HandicapState
    budget: RiskBudget
    recent: Recent
    stage_game: StageGame
    activations: Activations
    bank: Bank


@kernel
def decide(settings: AgentSettings, memory: AgentState, match: MatchState) -> None:
    """Leave this round's mixed strategy in `memory.activations.mix`. Call it once before every round."""
    observe(settings, memory, match)
    forward(settings.network, settings.layout, match, memory.activations)
    make_safe(settings, memory, match)


@kernel
def observe(settings: AgentSettings, memory: AgentState, match: MatchState) -> None:
    features = memory.activations.features[: settings.layout.length]
    fill_stage_game(settings.grid, match, memory.stage_game)
    if settings.layout.n_votes:
        observe_predictors(
            settings.layout, settings.plan, memory.bank, memory.recent, memory.stage_game, match, features
        )
    else:
        observe_moves(settings.layout, memory.recent, match, 0, features)


@kernel
def make_safe(settings: AgentSettings, memory: AgentState, match: MatchState) -> None:
    mix = memory.activations.mix[: match.moves]
    repair(mix, memory.stage_game.safe_mix[:])
    repair(memory.activations.forecast[: match.their_moves], memory.stage_game.their_safe_mix[:])
    if settings.guarded:
        guard(memory.budget, settings.max_loss, memory.stage_game, match, mix)
