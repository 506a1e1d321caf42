"""Saving what another trainer has trained, as an ordinary agent file."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from throwdown.agents.agent import Agent
from throwdown.agents.names import AGENT_SUFFIX
from throwdown.agents.policies.calling import is_model, is_module
from throwdown.agents.policies.origin import Origin
from throwdown.agents.shapes import Observation, parse_observation
from throwdown.game.rules import Rules, RulesLike, parse_rules
from throwdown.support.errors import InputError
from throwdown.training.networks.onnx_export import export_module
from throwdown.training.ppo import SequencePPO
from throwdown.training.sb3.module import frozen_module


def save_agent(
    model: Any,
    path: str | os.PathLike[str],
    rules: RulesLike | None = None,
    observation: str | Observation | None = None,
    *,
    vec_normalize: Any = None,
) -> Agent:
    """Write a model as an agent file, which plays guarded, with no pickle and no torch. Gives the agent.

    Args:
        model: A Stable-Baselines3 model (PPO, A2C, DQN, MaskablePPO or RecurrentPPO), or a torch module on the
            interface of docs/bring-a-network.md.
        path: The file, whose name ends in `.safetensors`. One that is there already is replaced.
        rules: Those that it trained under. A model knows them; for a module the default is `classic`.
        observation: The one that it trained on. A model knows it; for a module the default is `moves`.
        vec_normalize: The `VecNormalize` that it trained under, if the model no longer holds it.
    """
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() != AGENT_SUFFIX:
        raise InputError(f"an agent file's name ends in {AGENT_SUFFIX}, unlike {path}")
    if isinstance(model, SequencePPO):
        agent = model.agent()
    elif is_model(model) and hasattr(model, "observation_space"):
        agent = _model_agent(model, rules, observation, vec_normalize)
    elif is_module(model):
        if vec_normalize is not None:
            raise InputError("vec_normalize is for a Stable-Baselines3 model; a module normalises for itself")
        rules = parse_rules(rules or "classic")
        agent = _module_agent(model, rules, parse_observation(observation or "moves", rules))
    else:
        kind = type(model).__name__
        raise InputError(f"save_agent takes a Stable-Baselines3 model or a module with initial_state, not a {kind}")
    agent.save(Path(path).expanduser())
    return agent


def _model_agent(model: Any, rules: RulesLike | None, given: str | Observation | None, vec_normalize: Any) -> Agent:
    origin = Origin.of(model)
    rules = origin.rules or _rules_of_env(model) if rules is None else parse_rules(rules)
    observation = origin.fitting_observation(given, rules)
    module, kind = frozen_module(model, rules, observation, vec_normalize), type(model)
    return replace(
        _module_agent(module, rules, observation, f"{kind.__module__.partition('.')[0]}:{kind.__name__}"),
        steps=int(getattr(model, "num_timesteps", 0)),
        seed=None if (seed := getattr(model, "seed", None)) is None else int(seed),
        trained_against=tuple(sorted(origin.opponents or ())),
    )


def _rules_of_env(model: Any) -> Rules:
    env = model.get_env() if hasattr(model, "get_env") else None
    if env and env.has_attr("rules"):
        return env.get_attr("rules", 0)[0]
    raise InputError("this model does not say which game it trained on; give its `rules`")


def _module_agent(module: Any, rules: Rules, observation: Observation, name: str | None = None) -> Agent:
    return Agent(
        rules, observation, *export_module(module, int(observation.layout(rules).length), rules.game.size, name)
    )
