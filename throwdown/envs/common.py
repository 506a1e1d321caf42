"""What every environment shares: spaces, masks, checks and the text picture of a match."""

from typing import Any

import numpy as np
from gymnasium import spaces

from throwdown.agents.observation import FEATURE_LIMIT
from throwdown.agents.observer import Observer
from throwdown.game.referee import DYNAMITE
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, require_range, unknown

RENDER_MODES = ["ansi", "human"]
MAX_BONUS = 1_000_000


def observation_box(observer: Observer) -> spaces.Box:
    return spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, observer.features.shape[1:], np.float32)


def action_mask(rules: Rules, sticks_left: int) -> np.ndarray:
    mask = np.ones(rules.moves, np.int8)
    if rules.has_dynamite and not sticks_left:
        mask[DYNAMITE] = 0
    return mask


def checked_action(action: Any, rules: Rules) -> int:
    """Dynamite without a stick is in range: the rules say what becomes of it."""
    whole = isinstance(action, int | np.integer) or (
        isinstance(action, np.ndarray) and action.shape == () and action.dtype.kind in "iu"
    )
    if not whole or not 0 <= action < rules.moves:
        raise InputError(f"an action must be a whole number from 0 to {rules.moves - 1}, not {action!r}")
    return int(action)


def checked_bonus(match_bonus: float) -> float:
    require_range("match_bonus", match_bonus, -MAX_BONUS, MAX_BONUS)
    return float(match_bonus)


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise unknown("render mode", mode, RENDER_MODES)
    return mode


def render_match(rules: Rules, state: Any, mode: str | None) -> str | None:
    names = rules.game.names
    moves = f"{names[state.my_last]} v {names[state.their_last]}" if state.played else "no moves yet"
    text = f"round {state.played}: {moves}, score {state.my_score:g} to {state.their_score:g}"
    if rules.has_dynamite:
        text += f", pot {state.pot}, sticks {state.my_sticks} and {state.their_sticks}"
    if mode == "human":
        print(text)
    return text if mode == "ansi" else None
