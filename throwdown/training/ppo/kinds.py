"""The kinds of network. Each brings its module, its collector, its copies for the league and its stored form."""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from throwdown.agents import Agent
from throwdown.agents.built_in import agent_step
from throwdown.agents.entrant import CompiledAgent
from throwdown.agents.observation import Layout
from throwdown.agents.policies.graph import GraphNetwork
from throwdown.agents.shapes import NetworkShape, Observation
from throwdown.compiled.pointers import kernel_address
from throwdown.engine.program import Program
from throwdown.envs.batch import MatchBatch
from throwdown.game.rules import Rules
from throwdown.support.threads import ThreadPool
from throwdown.training.league.matchmaker import PolicyCopy
from throwdown.training.networks.base import PolicyNetwork
from throwdown.training.networks.built_in import BuiltInNetwork
from throwdown.training.networks.checks import check_network
from throwdown.training.networks.factory import NetworkFactory
from throwdown.training.networks.onnx_export import GraphExporter
from throwdown.training.networks.user_network import UserNetwork
from throwdown.training.ppo.batched_collector import BatchedCollector
from throwdown.training.ppo.collector import Collector, OpponentIndex
from throwdown.training.ppo.compiled_collector import CompiledCollector
from throwdown.training.ppo.copy_stepper import Handicap, NetworkCopy

GROUP_SIZE = 128
GROUP_ROUNDS = 4096


class NetworkKind(ABC):
    """All that training does differently from one kind of network to another."""

    @abstractmethod
    def new_network(self, features: int, moves: int, batch: MatchBatch | None) -> PolicyNetwork:
        """An untrained network. There is no `batch` in an environment that is not ours."""

    @abstractmethod
    def new_collector(
        self, network: Any, batch: MatchBatch, opponents: OpponentIndex, all_action: bool, threads: ThreadPool
    ) -> Collector:
        """What plays that network's rollouts, in matches that have just started."""

    @abstractmethod
    def new_copy(self, rules: Rules, observation: Observation, name: str, handicap: float) -> PolicyCopy:
        """An opponent for the league. It is unguarded, so that a weakness shows as a loss to learn from."""

    @abstractmethod
    def stored(self, network: Any) -> NetworkShape | GraphNetwork:
        """That network as an agent file describes it."""

    def group_size(self, sequences: float, rounds: int) -> int:
        """How many of a minibatch's sequences one thread differentiates at once. Workers must not change it."""
        return GROUP_SIZE

    def reset(self, batch: MatchBatch, seed: int) -> None:
        """Start every match."""
        batch.reset(seed)

    def compile(self) -> None:  # noqa: B027
        """Compile ahead whatever is slow to compile."""


class _BuiltInCopy(CompiledAgent):
    """`handicap` is the share of its matches that it plays with one. A kernel's memory is never wiped."""

    def __init__(self, agent: Agent, name: str, handicap: float) -> None:
        super().__init__(agent, name, max_loss=None)
        self.handicap = handicap

    def check_rules(self, rules: Rules) -> None:
        """It plays whatever the learner does."""

    def program(self, rules: Rules, seed: int) -> Program:
        program = Program(agent_step, self.settings(self.agent.rules))
        if self.handicap:
            drawn, state = Handicap.draw(self.handicap, rules.moves, seed), program.memory.handicap
            state.sharpness, state.order[: rules.moves], state.bias[: rules.moves] = (
                drawn.sharpness,
                drawn.order,
                drawn.bias,
            )
        return program


class BuiltInKind(NetworkKind):
    """The built-in network. It plays as a kernel, and so do its copies."""

    def __init__(self, shape: NetworkShape) -> None:
        self.shape = shape

    def new_network(self, features: int, moves: int, batch: MatchBatch | None) -> PolicyNetwork:
        layout = batch.observer.layout if batch else Layout(moves=moves, length=features, inputs=features)
        return BuiltInNetwork(self.shape, layout, moves)

    def new_collector(
        self,
        network: BuiltInNetwork,
        batch: MatchBatch,
        opponents: OpponentIndex,
        all_action: bool,
        threads: ThreadPool,
    ) -> Collector:
        player = self.new_copy(batch.matches.draw.widest, batch.observation, "learner", 0)
        return CompiledCollector(network, player, batch.matches, opponents, all_action, threads)

    def new_copy(self, rules: Rules, observation: Observation, name: str, handicap: float) -> CompiledAgent:
        sizes = self.shape.weight_shapes(observation.layout(rules))
        zeros = {key: np.zeros(size, np.float32) for key, size in sizes.items()}
        return _BuiltInCopy(Agent(rules, observation, self.shape, zeros), name, handicap)

    def stored(self, network: BuiltInNetwork) -> NetworkShape:
        return self.shape

    def reset(self, batch: MatchBatch, seed: int) -> None:
        # Its kernel observes for itself, so the environment's observer need not be compiled.
        batch.matches.reset(seed)

    def compile(self) -> None:
        kernel_address(agent_step)


class UserKind(NetworkKind):
    """A module from `network.factory`. It and its copies play in torch, and it is stored as an ONNX graph."""

    def __init__(self, factory: NetworkFactory) -> None:
        self.factory = factory
        self._exporter: GraphExporter | None = None

    def new_network(self, features: int, moves: int, batch: MatchBatch | None) -> PolicyNetwork:
        module = self.factory.build(features, moves, batch.rules.game.payoffs if batch else None)
        check_network(network := UserNetwork(module, self.factory.spec, features, moves))
        return network

    def new_collector(
        self, network: UserNetwork, batch: MatchBatch, opponents: OpponentIndex, all_action: bool, threads: ThreadPool
    ) -> Collector:
        return BatchedCollector(network, batch, opponents, all_action)

    def new_copy(self, rules: Rules, observation: Observation, name: str, handicap: float) -> NetworkCopy:
        return NetworkCopy(name, handicap)

    def stored(self, network: UserNetwork) -> GraphNetwork:
        self._exporter = self._exporter or GraphExporter(network, self.factory.options)
        return self._exporter.graph()

    def group_size(self, sequences: float, rounds: int) -> int:
        # At most half a minibatch, so that long sequences keep two threads busy.
        return min(GROUP_SIZE, math.ceil(GROUP_ROUNDS / rounds), math.ceil(sequences / 2))


def kind_of(shape: NetworkShape | NetworkFactory) -> NetworkKind:
    return UserKind(shape) if isinstance(shape, NetworkFactory) else BuiltInKind(shape)
