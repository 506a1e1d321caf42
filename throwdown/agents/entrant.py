"""An agent as a player."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from throwdown.agents.agent import Agent, Weights, load_agent
from throwdown.agents.decision import AgentSettings, AgentState, decide
from throwdown.agents.graph import GraphNetwork, GraphSeat
from throwdown.agents.shapes import CORES, NetworkShape
from throwdown.agents.solving import solution_of
from throwdown.agents.strategy import DEFAULT_MAX_LOSS, require_max_loss
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles
from throwdown.engine.chance import weighted
from throwdown.engine.program import CompiledEntrant, Program, ProgramSeat
from throwdown.game.entrant import Entrant
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import Player
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.predictors.spec import plan_bank
from throwdown.search.equilibrium import require_solvable
from throwdown.support.errors import InputError
from throwdown.support.specs import typed_parameters

SHIPPED = Path(__file__).parent / "shipped"


@kernel
def agent_step(match: MatchState, settings: AgentSettings, memory: AgentState) -> int:
    decide(settings, memory, match)
    return weighted(match, memory.activations.mix[: match.moves])


class AgentEntrant(Entrant):
    """An agent under a name. `max_loss` bounds what it expects to lose in a match, to anyone; None turns the guard off.

    As with `pathlib.Path`, calling this class gives the subclass that fits: a `CompiledAgent` for a built-in network.
    """

    format = "agent"

    def __new__(cls, agent: Agent | None = None, *_: Any, **__: Any) -> "AgentEntrant":
        is_built_in = cls is AgentEntrant and agent is not None and isinstance(agent.network, NetworkShape)
        return super().__new__(CompiledAgent if is_built_in else cls)

    def __init__(self, agent: Agent, name: str = "agent", max_loss: float | None = DEFAULT_MAX_LOSS) -> None:
        require_max_loss(max_loss)
        self.agent, self.name, self.max_loss = agent, name, max_loss
        self.trained_against = frozenset(agent.trained_against)

    def check_rules(self, rules: Rules) -> None:
        trained = self.agent.rules
        if (rules.game.names, rules.has_dynamite) != (trained.game.names, trained.has_dynamite):
            raise InputError(
                f'"{self.name}" was trained with {trained.moves} moves ({", ".join(trained.game.names)}), and the '
                f"rules {rules.spec} have {'others' if rules.moves == trained.moves else rules.moves}; "
                f"try --rules {trained.spec}"
            )
        if self.agent.observation.bank:
            rules.require_classic_moves(f'"{self.name}" reads the bank of predictors, which')
        require_solvable(rules)
        if isinstance(self.agent.network, GraphNetwork):
            try:
                self.agent.network.check(int(self.agent.observation.layout(rules).length), rules.moves)
            except InputError as error:
                raise InputError(f'"{self.name}" cannot play: {error}') from error

    def settings(self, rules: Rules) -> AgentSettings:
        """The record that its kernel reads."""
        raise InputError(f'"{self.name}" has a network of its own, which only the onnx format can hold')

    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        yield AgentPlayer(self)

    def fingerprint(self) -> str:
        return f"agent:{self.agent.digest()}:{self.max_loss}"


class CompiledAgent(AgentEntrant, CompiledEntrant):
    """An agent with the built-in network, which plays as a kernel."""

    def __init__(self, agent: Agent, name: str = "agent", max_loss: float | None = DEFAULT_MAX_LOSS) -> None:
        super().__init__(agent, name, max_loss)
        self._settings: dict[Rules, AgentSettings] = {}

    @property
    def weights(self) -> Weights:
        return self.agent.weights

    def settings(self, rules: Rules) -> AgentSettings:
        if rules not in self._settings:
            self.check_rules(rules)
            self._settings[rules] = _build_settings(self.agent, rules, self.max_loss)
        return self._settings[rules]

    def program(self, rules: Rules, seed: int) -> Program:
        return Program(agent_step, self.settings(rules))

    def set_weights(self, weights: Weights) -> None:
        """Take on other weights of the same shape, even in the middle of a match."""
        self.agent.weights.update(weights)
        for settings in self._settings.values():
            _lay_out_weights(settings.network, self.agent.weights)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_settings": {}}


class AgentPlayer(Player):
    """A player from an agent, its file or its entrant."""

    def __init__(self, agent: Agent | AgentEntrant | Path | str, max_loss: float | None = DEFAULT_MAX_LOSS) -> None:
        if isinstance(agent, Path | str):
            agent = load_agent(agent)
        self.entrant = agent if isinstance(agent, AgentEntrant) else AgentEntrant(agent, max_loss=max_loss)

    def start(self) -> None:
        entrant, rules, seed = self.entrant, self.match.rules, self.match.seed
        self._seat: ProgramSeat | GraphSeat
        if isinstance(network := entrant.agent.network, GraphNetwork):
            entrant.check_rules(rules)
            self._seat = GraphSeat(network, entrant.agent.observation, rules, entrant.max_loss, seed)
        elif isinstance(entrant, CompiledAgent):
            self._seat = ProgramSeat(entrant, rules, seed)

    def choose(self) -> Move:
        return self.match.rules.game.moves[self._seat.choose()]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        self._seat.tell(int(you), int(them))

    @property
    def mix(self) -> Doubles:
        """The mixed strategy that the latest move was drawn from."""
        return self._latest("mix")

    @property
    def expected(self) -> Doubles:
        """Its forecast of the opponent's move in that round."""
        return self._latest("forecast")

    def _latest(self, name: str) -> Doubles:
        if isinstance(self._seat, GraphSeat):
            return getattr(self._seat.strategy, name).copy()
        return getattr(self._seat.program.memory.activations, name)[: self.match.rules.moves].copy()


def load_entrant(path: Path, name: str, parameters: dict[str, str]) -> AgentEntrant:
    """`parameters` are as a user wrote them: `max_loss` is a number or `off`."""
    unguarded = parameters.get("max_loss", "").lower() in ("off", "none", "inf")
    given = {key: text for key, text in parameters.items() if not (unguarded and key == "max_loss")}
    max_loss = typed_parameters(name, given, {"max_loss": DEFAULT_MAX_LOSS})["max_loss"]
    return AgentEntrant(load_agent(path), name, None if unguarded else max_loss)


def champion_entrant(rules: Rules, parameters: dict[str, str]) -> AgentEntrant:
    """The shipped agent that has these rules' moves."""
    rules.require_classic_moves("the champion")
    listed = ",".join(f"{key}={text}" for key, text in parameters.items())
    file = "dynamite.safetensors" if rules.has_dynamite else "classic.safetensors"
    return load_entrant(SHIPPED / file, f"champion:{listed}" if listed else "champion", parameters)


def _build_settings(agent: Agent, rules: Rules, max_loss: float | None) -> AgentSettings:
    layout = agent.observation.layout(rules)
    shape: Any = agent.network
    settings: Any = AgentSettings.new(guarded=max_loss is not None, max_loss=max_loss or 0, layout=layout)
    if agent.observation.bank:
        plan_bank(agent.observation.bank, settings.plan)
    settings.solution = solution_of(rules)
    settings.network.core, settings.network.responds = CORES[shape.core], shape.head == "response"
    first = 0
    for name, (outputs, inputs) in shape.layers(layout).items():
        settings.network[name] = first, inputs, outputs
        first += outputs * (inputs + 1)
    _lay_out_weights(settings.network, agent.weights)
    return settings


def _lay_out_weights(network: Any, weights: Weights) -> None:
    for name in {key.partition(".")[0] for key in weights}:
        flat = np.concatenate([weights[f"{name}.weight"].ravel(), weights[f"{name}.bias"]])
        first = network[name]["first"]
        network["weights"][first : first + len(flat)] = flat
