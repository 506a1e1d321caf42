"""Changing a config's values by dotted keys, such as `ppo.learning_rate`."""

import copy
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel

from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, option
from throwdown.support.specs import plain_key
from throwdown.support.yaml_text import parse_yaml
from throwdown.training.user_code.reference import text_or_code

Values = dict[str, Any]
"""A config's keys and values, nested as in its file, and not yet checked."""
Override = str | tuple[str, Any]
"""`key=value` with a value in YAML, or a key with a value from Python."""
Overrides = Mapping[str, Any] | Iterable[Override]

# The keys under these are the user's own words, so their case and hyphens are kept.
_AS_WRITTEN = ("rules", "network.options", "ppo.loss_options", "league.players")


def listed(overrides: Overrides | None) -> list[Override]:
    """A dict gives one override for each innermost key, so that a section's other keys keep their values."""
    if isinstance(overrides, Mapping):
        return list(flattened({plain_dotted_key(str(key)): value for key, value in overrides.items()}).items())
    return [overrides] if isinstance(overrides, str) else list(overrides or ())


def with_overrides(values: Values, overrides: Overrides) -> Values:
    values = copy.deepcopy(values)
    for override in listed(overrides):
        key, own_keys = _split_key(dotted := key_of(override))
        if not isinstance(override, str):
            value = plain_value(override[1])
        elif "=" in override:
            value = parse_yaml(override.partition("=")[2], f"{option('set')} {dotted}", all_text=key == "rules")
        else:
            raise InputError(f'{option("set")} takes key=value, not "{override}"')
        set_value(values, [*key.split("."), *own_keys], normalised(value, key))
    return values


def key_of(override: Override) -> str:
    return override.partition("=")[0] if isinstance(override, str) else override[0]


def overridden_keys(overrides: Overrides) -> list[str]:
    return [_split_key(key_of(override))[0] for override in listed(overrides)]


def override_text(override: Override) -> str:
    """As `--set` would take it."""
    if isinstance(override, str):
        return override
    value = plain_value(override[1])
    return f"{override[0]}={json.dumps(value, default=str) if isinstance(value, dict | list | None) else value}"


def plain_value(value: Any) -> Any:
    """A value from Python, as YAML would have given it. A class or function becomes `UserCode`."""
    match value:
        case BaseModel():
            return value.model_dump()
        case Rules():
            return value.to_json()
        case Mapping():
            return {plain_value(key): plain_value(item) for key, item in value.items()}
        case list() | tuple() | range() | np.ndarray():
            return [plain_value(item) for item in value]
        case np.generic():
            return value.item()
        case os.PathLike():
            return os.fspath(value)
    return text_or_code(value)


def plain_dotted_key(dotted: str) -> str:
    """One spelling for each key. The user's own keys, such as a network's options, stay as written."""
    key, own_keys = _split_key(dotted)
    return ".".join([key, *own_keys])


def set_value(values: Values, path: Sequence[str], value: Any) -> None:
    *sections, last = path
    for section in sections:
        if values.get(section) in (None, []):
            values[section] = {}
        values = values[section]
        if not isinstance(values, dict):
            raise InputError(f'{option("set")}: "{section}" has no keys under it')
    values[last] = value


def flattened(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """The config's nested keys, joined with dots. A mapping of the user's own keys counts as one value."""
    flat: dict[str, Any] = {}
    for name, value in values.items():
        key = f"{prefix}{name}"
        is_section = isinstance(value, Mapping) and _split_key(key)[0] not in _AS_WRITTEN
        flat |= flattened(value, f"{key}.") if is_section else {key: value}
    return flat


def normalised(value: Any, key: str = "") -> Any:
    """The value of this dotted key, with keys in any letter case. A key with nothing under it keeps its default."""
    if key in _AS_WRITTEN or not isinstance(value, dict):
        return value
    return {
        plain_key(name): normalised(item, f"{key}.{plain_key(name)}".lstrip("."))
        for name, item in value.items()
        if item is not None
    }


def _split_key(dotted: str) -> tuple[str, list[str]]:
    """The config's own part of a dotted key, and the user's own keys under it."""
    parts = dotted.strip().split(".")
    for count in range(1, len(parts) + 1):
        if (key := ".".join(map(plain_key, parts[:count]))) in _AS_WRITTEN:
            break
    own_keys = parts[count:]
    # A player may be a file, with dots in its name.
    return key, [".".join(own_keys)] if own_keys and key == "league.players" else own_keys
