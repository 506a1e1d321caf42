"""An agent as a player."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from throwdown.agents.agent import Agent, load_agent, read_agent
from throwdown.agents.built_in import BuiltInSeat, Weights, agent_step, build_settings, lay_out_weights
from throwdown.agents.decision import AgentSettings
from throwdown.agents.names import champion_file
from throwdown.agents.policies.graph import GraphNetwork, GraphSeat, GraphSeats, GraphStepper
from throwdown.agents.shapes import NetworkShape
from throwdown.agents.strategy import DEFAULT_MAX_LOSS, FIRST_ROW, require_max_loss
from throwdown.compiled.records import Doubles
from throwdown.engine.program import CompiledEntrant, Program
from throwdown.game.entrant import Entrant
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import Player
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError
from throwdown.support.specs import typed_parameters


class AgentEntrant(Entrant):
    """An agent under a name. `max_loss` is its guard's bound, in the table's scale; None turns the guard off."""

    format = "agent"

    def __init__(self, agent: Agent, name: str = "agent", max_loss: float | None = DEFAULT_MAX_LOSS) -> None:
        require_max_loss(max_loss)
        self.agent, self.name, self.max_loss = agent, name, max_loss
        self._settings: dict[Any, AgentSettings] = {}
        # Only `train` stores a config, and only it can know that an agent met nobody else.
        self.trained_against = frozenset(agent.trained_against) if agent.trained_against or agent.config else None

    def check_rules(self, rules: Rules) -> None:
        self.agent.check_rules(rules, self.name, self.max_loss)
        self.try_network(rules)

    def try_network(self, rules: Rules) -> None:
        """Play a round of a graph, so that a damaged one is refused before any match."""
        if isinstance(network := self.agent.network, GraphNetwork):
            features = np.zeros((1, self.agent.observation.layout(rules).length), np.float32)
            try:
                GraphStepper(network, rules.game.size)(features, FIRST_ROW, np.ones(1, bool))
            except InputError as error:
                raise InputError(f'"{self.name}" cannot play: {error}') from error

    def seat(self, rules: Rules, seed: int) -> BuiltInSeat | GraphSeat:
        """Its play in one match, in this process."""
        self.agent.check_rules(rules, self.name, self.max_loss)
        return self.agent.seat(rules, self.max_loss, seed)

    def seats(self, rules: Rules, states: Any, seed: int) -> GraphSeats | None:
        """A graph's play in any of an array of matches, in this process."""
        if not isinstance(network := self.agent.network, GraphNetwork):
            return None
        step = GraphStepper(network, rules.game.size, len(states))
        return GraphSeats(step, self.agent.observation, rules, self.max_loss, states)

    def settings(self, rules: Rules) -> AgentSettings:
        """The record that kernels read. A graph's holds no network."""
        agent = self.agent
        agent.check_rules(rules, self.name, self.max_loss)
        if (key := rules if rules.has_dynamite else (rules.game.size, rules.game.is_symmetric)) not in self._settings:
            shape = agent.network if isinstance(agent.network, NetworkShape) else None
            self._settings[key] = build_settings(agent.observation, shape, agent.weights, rules, self.max_loss)
        return self._settings[key]

    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        yield AgentPlayer(self)

    def fingerprint(self) -> str:
        return f"agent:{self.agent.digest()}:{self.max_loss}"

    def revision(self, rules: Rules) -> str:
        """Results of format 3 had a guard only in zero-sum games, and counted its bound in points."""
        is_as_before = self.max_loss is None or not rules.has_guard or (rules.is_zero_sum and rules.scale == 1)
        return "" if is_as_before else "2"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_settings": {}}


class CompiledAgent(AgentEntrant, CompiledEntrant):
    """An agent with the built-in network, which plays as a kernel."""

    @property
    def weights(self) -> Weights:
        return self.agent.weights

    def seat(self, rules: Rules, seed: int) -> BuiltInSeat:
        return BuiltInSeat(self.settings(rules), rules, seed)

    def program(self, rules: Rules, seed: int) -> Program:
        return Program(agent_step, self.settings(rules))

    def set_weights(self, weights: Weights) -> None:
        """Take on other weights of the same shape, even in the middle of a match."""
        self.agent.weights.update(weights)
        for settings in self._settings.values():
            lay_out_weights(settings.network, self.agent.weights)


class AgentPlayer(Player):
    """An agent as a `Player`.

    Args:
        agent: An agent, its name or its path.
        max_loss: The guard's bound, or None for no guard.
    """

    def __init__(self, agent: Agent | AgentEntrant | Path | str, max_loss: float | None = DEFAULT_MAX_LOSS) -> None:
        if isinstance(agent, Path | str):
            agent = load_agent(agent)
        self.entrant = agent if isinstance(agent, AgentEntrant) else agent_entrant(agent, max_loss=max_loss)

    def start(self) -> None:
        self._seat = self.entrant.seat(self.match.rules, self.match.seed)

    def choose(self) -> Move:
        return self.match.rules.game.moves[self._seat.choose()]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        self._seat.tell(int(you), int(them))

    @property
    def mix(self) -> Doubles:
        """The mixed strategy that the latest move was drawn from."""
        return self._seat.mix.copy()

    @property
    def expected(self) -> Doubles:
        """Its forecast of the opponent's move in that round."""
        return self._seat.forecast.copy()


def agent_entrant(agent: Agent, name: str = "agent", max_loss: float | None = DEFAULT_MAX_LOSS) -> AgentEntrant:
    """The entrant that suits the agent's network."""
    return (CompiledAgent if isinstance(agent.network, NetworkShape) else AgentEntrant)(agent, name, max_loss)


def load_entrant(path: Path, name: str, parameters: dict[str, str]) -> AgentEntrant:
    return agent_entrant(read_agent(path), name, parse_max_loss(name, parameters))


def parse_max_loss(name: str, parameters: dict[str, str]) -> float | None:
    """`parameters` are as a user wrote them: `max_loss` is a number or `off`."""
    unguarded = parameters.get("max_loss", "").lower() in ("off", "none", "inf")
    given = {key: text for key, text in parameters.items() if not (unguarded and key == "max_loss")}
    max_loss = typed_parameters(name, given, {"max_loss": DEFAULT_MAX_LOSS})["max_loss"]
    require_max_loss(max_loss)
    return None if unguarded else max_loss


def champion_entrant(rules: Rules, parameters: dict[str, str]) -> AgentEntrant:
    """The shipped agent that suits these rules."""
    file = champion_file(rules, parameters)
    return load_entrant(file.path, file.name, parameters)
