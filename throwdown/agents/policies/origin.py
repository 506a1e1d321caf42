"""Where a Stable-Baselines3 model trained: the rules, the observation and the opponents.

Our environments write these on their observation space, which SB3 keeps in a model and in its file.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from throwdown.agents.observation import FEATURE_LIMIT, MAX_LAST_MOVES
from throwdown.agents.shapes import Observation, parse_observation
from throwdown.game.rules import Rules, stored_rules
from throwdown.support.errors import InputError

NOTE = "throwdown_origin"
_WRAPPED = (
    "the model trained under a wrapper that changes observations, such as VecFrameStack or NormalizeObservation, "
    "which a player would lack; only VecNormalize can be folded in"
)


class LiveNote:
    """An environment's account of itself. A copy, or a model's file, holds it as a plain dict as of that moment."""

    def __init__(self, read: Callable[[], dict[str, Any]]) -> None:
        self.read = read

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.read(),)


@dataclass(frozen=True)
class Origin:
    """Each part is None where it is not known."""

    space: Any = None
    rules: Rules | None = None
    observation: Observation | None = None
    opponents: frozenset[str] | None = None
    seen: np.ndarray | None = None
    """An observation as the model was given it, before any `VecNormalize`."""
    is_wrapped: bool = False

    @classmethod
    def of(cls, model: Any) -> "Origin":
        space, last = getattr(model, "observation_space", None), getattr(model, "_last_obs", None)
        notes = [note] if (note := _note_on(space)) else []
        # A model that was loaded with an environment has no last observation until it has trained there.
        inner = _inner_spaces(model)
        if last is not None and inner:
            notes = [*notes, *filter(None, map(_note_on, inner))]
        original = getattr(model, "_last_original_obs", None)
        seen = _features(last if original is None else original)
        is_wrapped = bool(inner) and (_vector(space).shape != _vector(inner[0]).shape or _holds_a_wrapper(model))
        if not notes:
            return cls(_vector(space), seen=seen, is_wrapped=is_wrapped)
        rules = stored_rules(notes[-1]["rules"])
        steps = getattr(model, "n_envs", 0) * sum({note["id"]: note["steps"] for note in notes}.values())
        is_whole = 0 < getattr(model, "num_timesteps", 0) <= steps
        opponents = frozenset(name for note in notes for name in note["opponents"]) if is_whole else None
        observation = Observation.from_json(notes[-1]["observation"], rules)
        return cls(_vector(space), rules, observation, opponents, seen, is_wrapped)

    def fitting_observation(self, given: str | Observation | None, rules: Rules) -> Observation:
        """The given observation, or its own, or else the first usual one that fits the model's space, if it has one."""
        usual = ["moves", "predictors", "predictors:bank=large", "replies"]
        if self.seen is not None:
            usual += [f"moves:n={n}" for n in range(1, MAX_LAST_MOVES + 1)]
        if self.is_wrapped or (self.seen is None and np.any(getattr(self.space, "high", 0) > FEATURE_LIMIT)):
            raise InputError(_WRAPPED)
        named = given or self.observation
        for spec in [named] if named else usual:
            try:
                layout = (observation := parse_observation(spec, rules)).layout(rules)
            except InputError:
                if named:
                    raise
                continue
            if self.space is None or self.space.shape == (layout.length,):
                if self.seen is not None and not _are_one_hots(self.seen[: layout.standing], rules.moves + 1):
                    raise InputError(_WRAPPED)
                return observation
        raise InputError(
            f"the model takes observations of shape {self.space.shape}, which do not fit the rules {rules.spec}; "
            "give the rules and the observation that it trained on, with no wrapper that changes them"
        )


def lost_its_normaliser(model: Any) -> bool:
    """Whether a loaded model may have trained on normalised observations."""
    original, last = (_features(getattr(model, name, None)) for name in ("_last_original_obs", "_last_obs"))
    if original is None or last is not None:
        return original is not None and not np.isin(last[:3], (0, 1)).all()
    if not hasattr(model, "replay_buffer"):
        return True
    # An off-policy model always keeps an original: under `VecNormalize` the latest, and otherwise the one before.
    return (note := _note_on(model.observation_space)) is None or note["latest"] in (None, original.tolist())


def _note_on(space: Any) -> dict[str, Any] | None:
    note = getattr(space, NOTE, None)
    return note.read() if isinstance(note, LiveNote) else note


def _inner_spaces(model: Any) -> list[Any]:
    """Those of the environments that the model holds, beneath any wrappers."""
    if not hasattr(model, "get_env") or model.get_env() is None:
        return []
    inner = model.get_env().unwrapped
    return [each.unwrapped.observation_space for each in getattr(inner, "envs", [inner])]


def _holds_a_wrapper(model: Any) -> bool:
    """Whether its environment has one of Gymnasium's that change observations, however slightly."""
    from gymnasium import ObservationWrapper, Wrapper, wrappers

    env = getattr(model.get_env().unwrapped, "envs", [None])[0]
    while isinstance(env, Wrapper):
        if isinstance(env, ObservationWrapper) and not isinstance(env, wrappers.FlattenObservation):
            return True
        env = env.env
    return False


def _vector(space: Any) -> Any:
    return getattr(space, "spaces", {}).get("observation", space)


def _features(observations: Any) -> Any:
    return (
        None
        if observations is None
        else (observations["observation"] if isinstance(observations, dict) else observations)[0]
    )


def _are_one_hots(values: np.ndarray, size: int) -> bool:
    return bool(np.isin(values, (0, 1)).all() and (values.reshape(-1, size).sum(axis=1) == 1).all())
