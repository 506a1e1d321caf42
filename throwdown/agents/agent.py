"""A trained agent, and its file: safetensors weights, with everything else as JSON in the metadata."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from throwdown.agents.built_in import BuiltInSeat, Weights, build_settings
from throwdown.agents.history import MovesLike, NextRound, checked_rounds
from throwdown.agents.names import agent_files, existing_path
from throwdown.agents.policies.graph import GraphNetwork, GraphSeat, GraphStepper
from throwdown.agents.shapes import NetworkShape, Observation
from throwdown.agents.strategy import DEFAULT_MAX_LOSS, require_max_loss
from throwdown.game.rules import Rules, RulesLike, parse_rules, stored_rules
from throwdown.predictors.plan import BankPlan
from throwdown.predictors.spec import PredictorFamily
from throwdown.search.equilibrium import require_solvable
from throwdown.support.errors import InputError, option
from throwdown.support.files import read_bytes, write_whole

FORMAT_VERSION = 4
METADATA_KEY = "throwdown"
MAX_FILE_BYTES = 256_000_000
_MODEL, _INITIAL_STATE = "onnx/model", "onnx/initial_state"
_VERSION_2_WORDS = frozenset(("classic", "similar", "given", "rewarded"))
MOST_CHOICES = 6


@dataclass(frozen=True, eq=False)
class Agent:
    """A trained network, with the observation that it reads."""

    rules: Rules
    """The rules that it trained under. It plays any that have the same moves, or with some observations, any table."""
    observation: Observation
    network: NetworkShape | GraphNetwork
    weights: Weights
    steps: int = 0
    """How many steps it trained for."""
    seed: int | None = None
    trained_against: tuple[str, ...] = ()
    """The names of the opponents that it trained on."""
    config: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        size = sum(array.size for array in self.weights.values())
        network = self.network.factory if isinstance(self.network, GraphNetwork) else "the built-in network"
        return f"<Agent for {self.rules.spec}: {network}, {size:,} weights, trained for {self.steps:,} steps>"

    def policy(
        self,
        mine: MovesLike = "",
        theirs: MovesLike = "",
        rules: RulesLike | None = None,
        max_loss: float | None = DEFAULT_MAX_LOSS,
    ) -> NextRound:
        """What it plays and expects in the round after a history, as `mix` and `forecast`.

        `mine` and `theirs` are both sides' moves so far, oldest first: letters, names or moves.
        `rules` are the match's; by default, those that it trained under.
        `max_loss` is the guard's bound, as in a match; None shows the network's own mix.
        """
        rules = self.rules if rules is None else parse_rules(rules)
        self.check_rules(rules, max_loss=max_loss)
        rounds, seat = checked_rounds(mine, theirs, rules), self.seat(rules, max_loss, seed=0)
        for pair in rounds:
            seat.choose()
            seat.tell(*pair)
        seat.choose()
        return NextRound(rules.game.names, seat.mix.copy(), seat.forecast.copy(), rules.game.mirrored.names)

    def seat(self, rules: Rules, max_loss: float | None, seed: int) -> BuiltInSeat | GraphSeat:
        """Its play in one match, under rules that have passed `check_rules`."""
        require_max_loss(max_loss)
        if isinstance(self.network, GraphNetwork):
            return GraphSeat(GraphStepper(self.network, rules.game.size), self.observation, rules, max_loss, seed)
        return BuiltInSeat(build_settings(self.observation, self.network, self.weights, rules, max_loss), rules, seed)

    def check_rules(self, rules: Rules, name: str = "agent", max_loss: float | None = None) -> None:
        """Raise `InputError` if it cannot play under `rules`. The message calls it `name`.

        Where both can gain and the seats differ, there is no guard: any `max_loss` but the usual one is refused.
        """
        trained = self.rules
        if misfit := self.observation.misfit(rules):
            raise InputError(f'"{name}" plays only {misfit}, which {rules.name} is not')
        if not self.plays_any_table and _moves_of(rules) not in map(_moves_of, self._games_trained()):
            others = "them in another order" if set(rules.game.names) == set(trained.game.names) else "others"
            raise InputError(
                f'"{name}" was trained with {trained.moves} moves ({", ".join(trained.game.names)}), and the '
                f"rules {rules.spec} have {others if rules.moves == trained.moves else rules.moves}; "
                f"try {option('rules', trained.spec)}"
            )
        require_solvable(rules)
        if max_loss not in (None, DEFAULT_MAX_LOSS):
            rules.require_guard()

    def _games_trained(self) -> Iterator[Rules]:
        yield self.rules
        listed = self.config.get("rules")
        for stored in listed if isinstance(listed, list) else ():
            with contextlib.suppress(InputError):
                yield stored_rules(stored)

    @property
    def plays_any_table(self) -> bool:
        """The other networks' sizes follow from the number of moves, and they may have learned the moves' order."""
        is_built_in = isinstance(self.network, NetworkShape) and self.observation.any_table
        return is_built_in and (self.observation.replies or getattr(self.network, "head", "") == "response")

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {name: np.asarray(array, order="C") for name, array in self.weights.items()}
        if isinstance(self.network, GraphNetwork):
            network = {"factory": self.network.factory, "options": self.network.options}
            arrays |= {_MODEL: np.frombuffer(self.network.model, np.uint8), _INITIAL_STATE: self.network.initial_state}
        else:
            network = asdict(self.network)
        observation = self.observation.to_json(self.rules)
        is_new = observation.keys() & {"in_units", "any_table"} or not self.rules.game.is_symmetric
        description: dict[str, Any] = {
            "version": 4 if is_new else 3 if "replies" in observation else 2 - self._fits_version_1(),
            "rules": self.rules.to_json(),
            "observation": observation,
            "network": network,
            "steps": self.steps,
            "seed": self.seed,
            "trained_against": self.trained_against,
            "config": self.config,
        }
        return safetensors.numpy.save(arrays, {METADATA_KEY: json.dumps(description)})

    def _fits_version_1(self) -> bool:
        """Stored results know an agent by its digest, so each is written in the first version that can hold it."""
        if isinstance(self.network, GraphNetwork) or self.rules.noise or not self.rules.game.has_classic_moves:
            return False
        return all(
            isinstance(family, PredictorFamily) and _VERSION_2_WORDS.isdisjoint(" ".join(family.predictors).split())
            for family in (self.observation.bank.families.values() if self.observation.bank else ())
        )

    def save(self, path: Path | str) -> None:
        """Write it as an agent file."""
        write_whole(Path(path), self.to_bytes())

    def digest(self) -> str:
        return hashlib.blake2b(self.to_bytes(), digest_size=16).hexdigest()


def _moves_of(rules: Rules) -> tuple[Any, ...]:
    game = rules.first_seats_game
    return game.names, game.mirrored.names, game.has_dynamite, game.is_symmetric


def load_agent(path: str | os.PathLike[str], rules: RulesLike | None = None) -> Agent:
    """The agent that a name stands for.

    `path` is `"champion"`, `"memory"`, an agent file, a run's folder, or a checkpoint, such as `"runs/x@32000"`.
    `rules` choose the champion, by default the one for rock-paper-scissors; any agent must be able to play them.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"an agent is named by text or a path, not by a {type(path).__name__}")
    files = agent_files(path, parse_rules("classic" if rules is None else rules))
    if len(files) > 1:
        choices = ", ".join(file.name for file in files[:MOST_CHOICES]) + ", ..." * (len(files) > MOST_CHOICES)
        raise InputError(f'"{path}" stands for {len(files)} agents; choose one: {choices}')
    if files and files[0].parameters:
        raise InputError(f'load "{files[0].stem}", and give max_loss to its `policy` or to `AgentPlayer`')
    if not (file := files[0].path if files else existing_path(os.fspath(path))) or file.is_dir():
        raise InputError(f'there is no agent "{path}"; name "champion", an agent file, a run\'s folder or RUN@STEPS')
    agent = read_agent(file)
    if rules is not None:
        agent.check_rules(parse_rules(rules), os.fspath(path))
    return agent


def read_agent(path: Path) -> Agent:
    data = read_bytes(path, MAX_FILE_BYTES)
    try:
        weights = safetensors.numpy.load(data)
    except (safetensors.SafetensorError, KeyError, TypeError) as error:
        raise InputError(f"{path} is truncated, or is not an agent file") from error
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    if METADATA_KEY not in (header.get("__metadata__") or {}):
        raise InputError(f"{path} is a safetensors file, but not a Throwdown agent")
    try:
        description = json.loads(header["__metadata__"][METADATA_KEY])
        if (version := description["version"]) <= FORMAT_VERSION:
            return _checked_agent(description, weights)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is a damaged agent file: {cause}") from error
    raise InputError(f"{path} has agent format {version}, and this Throwdown reads up to {FORMAT_VERSION}; upgrade it")


def _checked_agent(description: dict[str, Any], weights: Weights) -> Agent:
    """Kernels check no bounds, so nothing in a file reaches them unchecked."""
    rules = stored_rules(description["rules"])
    observation = Observation.from_json(description["observation"], rules)
    observation.plan(BankPlan.new())
    layout = observation.layout(rules)
    network: NetworkShape | GraphNetwork
    if _MODEL in weights:
        model, state = weights.pop(_MODEL).tobytes(), weights.pop(_INITIAL_STATE)
        if state.shape[:1] != (1,):
            raise InputError("its first state is not that of one match")
        stored = description["network"]
        network = GraphNetwork(str(stored["factory"]), dict(stored["options"]), model, state)
    else:
        network = NetworkShape(**description["network"])
        if {name: array.shape for name, array in weights.items()} != network.weight_shapes(layout):
            raise InputError("its weights do not fit its network")
        if not all(np.isfinite(array).all() for array in weights.values()):
            raise InputError("some of its weights are not finite")
    trained_against = tuple(map(str, description["trained_against"]))
    steps, seed, config = int(description["steps"]), description["seed"], description["config"]
    return Agent(rules, observation, network, weights, steps, seed, trained_against, config)
