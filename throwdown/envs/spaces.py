"""What every environment shares: spaces, masks and checks."""

import uuid
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces

from throwdown.agents.observation import FEATURE_LIMIT
from throwdown.agents.observer import Observer, with_mask
from throwdown.agents.policies.origin import NOTE, LiveNote
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Longs
from throwdown.game.referee import DYNAMITE
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, require_range

MAX_BONUS = 1_000_000


def feature_box(length: int) -> spaces.Box:
    return spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (length,), np.float32)


def observation_space(
    observer: Observer, rules: Rules, as_dict: bool, progress: Callable[[], dict[str, Any]] = dict, moves: int = 0
) -> spaces.Space:
    """It tells a model that trains on it where it comes from. `progress` gives the `steps` and `opponents` so far."""
    features, mask = feature_box(observer.features.shape[1]), spaces.Box(0, 1, (moves or rules.game.size,), np.int8)
    space = spaces.Dict(with_mask(features, mask)) if as_dict else features
    fixed = {"id": uuid.uuid4().hex, "rules": rules.to_json(), "observation": observer.observation.to_json(rules)}
    setattr(space, NOTE, LiveNote(lambda: {**fixed, "steps": 0, "opponents": [], "latest": None, **progress()}))
    return space


def action_mask(rules: Rules, sticks_left: int) -> np.ndarray:
    mask = np.ones(rules.moves, np.int8)
    if rules.has_dynamite and not sticks_left:
        mask[DYNAMITE] = 0
    return mask


def checked_action(action: Any, moves: int) -> int:
    """The action as an int. Dynamite without a stick is in range: the rules say what becomes of it."""
    if type(action) is int and 0 <= action < moves:
        return action
    whole = isinstance(action, int | np.integer) or (
        isinstance(action, np.ndarray) and action.shape == () and action.dtype.kind in "iu"
    )
    if not whole or not 0 <= action < moves:
        raise InputError(f"an action must be a whole number from 0 to {moves - 1}, not {action!r}")
    return int(action)


def checked_actions(actions: Any, count: int, moves: int) -> Longs:
    try:
        actions = np.asarray(actions)
    except ValueError as error:
        raise InputError(f"expected {count} whole numbers as actions, not rows of uneven length") from error
    if actions.shape != (count,) or actions.dtype.kind not in "iu":
        raise InputError(f"expected {count} whole numbers as actions, not {actions.dtype} of shape {actions.shape}")
    actions = np.ascontiguousarray(actions, np.int64)
    if (index := _first_out_of_range(actions, moves)) >= 0:
        raise InputError(f"an action must be a whole number from 0 to {moves - 1}, not {actions[index]}")
    return actions


@kernel
def _first_out_of_range(actions: Longs, moves: int) -> int:
    for index in range(len(actions)):
        if not 0 <= actions[index] < moves:
            return index
    return -1


def checked_bonus(match_bonus: float) -> float:
    require_range("match_bonus", match_bonus, -MAX_BONUS, MAX_BONUS)
    return float(match_bonus)
