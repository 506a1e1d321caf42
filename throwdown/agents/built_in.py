"""The built-in network at play, as a kernel."""

import math
from typing import Any

import numpy as np

from throwdown.agents.decision import AgentSettings, AgentState, decide
from throwdown.agents.mixes import make_legal_mix
from throwdown.agents.shapes import CORES, NetworkShape, Observation
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Floats
from throwdown.engine.chance import weighted
from throwdown.engine.program import CompiledEntrant, Program, ProgramSeat
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.search.equilibrium import solve

Weights = dict[str, Floats]
"""By name, laid out as in torch. The built-in network has a `.weight` and a `.bias` for each of its layers."""


@kernel
def agent_step(match: MatchState, settings: AgentSettings, memory: AgentState) -> int:
    decide(settings, memory, match)
    mix, handicap = memory.activations.mix[: match.moves], memory.handicap
    if not handicap.sharpness:
        return weighted(match, mix)
    for move in range(match.moves):
        handicap.odds[move] = handicap.sharpness * math.log(mix[handicap.order[move]] + 1e-30) + handicap.bias[move]
    make_legal_mix(handicap.odds[: match.moves], True, match)
    return weighted(match, handicap.odds[: match.moves])


class BuiltInSeat(ProgramSeat):
    """Plays one match, and shows what each move was drawn from."""

    def __init__(self, settings: AgentSettings, rules: Rules, seed: int) -> None:
        super().__init__(_SettingsEntrant(settings), rules, seed)

    @property
    def mix(self) -> Doubles:
        return self.program.memory.activations.mix[: self._rules.moves]

    @property
    def forecast(self) -> Doubles:
        return self.program.memory.activations.forecast[: self._rules.mirrored.moves]


class _SettingsEntrant(CompiledEntrant):
    def __init__(self, settings: AgentSettings) -> None:
        self.settings = settings

    def program(self, rules: Rules, seed: int) -> Program:
        return Program(agent_step, self.settings)


def build_settings(
    observation: Observation, shape: NetworkShape | None, weights: Weights, rules: Rules, max_loss: float | None
) -> AgentSettings:
    layout = observation.layout(rules)
    settings: Any = AgentSettings.new(guarded=max_loss is not None, max_loss=max_loss or 0, layout=layout)
    observation.plan(settings.plan)
    if rules.has_dynamite:
        settings.grid = solve(rules)
    if shape is None:
        return settings
    settings.network.core, settings.network.responds = CORES[shape.core], shape.head == "response"
    settings.network.value, first = shape.value_place(layout), 0
    for name, (outputs, inputs) in shape.layers(layout).items():
        settings.network[name] = first, inputs, outputs
        first += outputs * (inputs + 1)
    lay_out_weights(settings.network, weights)
    return settings


def lay_out_weights(network: Any, weights: Weights) -> None:
    for name in {key.partition(".")[0] for key in weights}:
        flat = np.concatenate([weights[f"{name}.weight"].ravel(), weights[f"{name}.bias"]])
        first = network[name]["first"]
        network["weights"][first : first + len(flat)] = flat
