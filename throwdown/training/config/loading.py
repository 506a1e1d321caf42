"""Reading and writing configs as YAML."""

import logging
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from throwdown.support.errors import InputError, option, unknown
from throwdown.support.files import read_text, shipped_folder
from throwdown.support.specs import typed_value
from throwdown.support.yaml_text import parse_yaml
from throwdown.training.config.overrides import (
    Overrides,
    Values,
    flattened,
    normalised,
    overridden_keys,
    set_value,
    with_overrides,
)
from throwdown.training.config.schema import FORMAT_VERSION, Config
from throwdown.training.user_code.reference import CODE_KEYS

MAX_CONFIG_BYTES = 100_000
BUNDLED = shipped_folder("configs")

ConfigLike = str | Path | Mapping[str, Any] | Config
"""A bundled config's name, a YAML file, or the config itself."""

# In a run's config, this lists the keys that `--set` changed. Format 1 had a comment for each.
_OVERRIDDEN = "overridden"
_FORMAT_1_OVERRIDE = re.compile(r"^# --set (.*)", re.MULTILINE)
_NAMED_FILE = re.compile(r"(.+\.(?:ya?ml|py))(:[^/\\]*)?", re.IGNORECASE)


def bundled_configs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUNDLED.glob("*.yaml"))}


def is_bundled(source: ConfigLike) -> bool:
    return isinstance(source, str | Path) and str(source).lower() in bundled_configs() and not Path(source).is_file()


def load_config(
    source: ConfigLike, overrides: Overrides = (), stored: Config | None = None, kept: Sequence[str] = ()
) -> Config:
    """Read, override and check a config. All that trains takes its config from here, and passes it down.

    Args:
        source: A bundled config's name, a YAML file, a dict or a `Config`.
        overrides: As `{"ppo.learning_rate": 1e-3}` or `["ppo.learning_rate=1e-3"]`.
        stored: The config of a run that is being resumed.
        kept: The keys and sections that keep their stored values, unless they are overridden again.
    """
    in_source = read_values(source)
    earlier = flattened(stored.model_dump()) if stored else {}
    values = with_overrides(in_source, [item for item in earlier.items() if is_under(item[0], kept)])
    values = with_overrides(values, overrides)
    named = values["rules"] if isinstance(values.get("rules"), list) else [values.get("rules")]
    if (
        stored
        and not isinstance(stored.rules, str)
        and (game_file := next(filter(None, map(_missing_file, named)), None))
    ):
        logging.getLogger("throwdown").info(f"There is no {game_file}, so the run goes on with the game it stored.")
        values["rules"] = stored.rules
    return _checked(values, source, in_source)


def is_under(key: str, sections: Sequence[str]) -> bool:
    return any(f"{key}.".startswith(f"{section}.") for section in sections)


def differences(before: Any, after: Any, key: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each dotted key whose value differs, with its two values."""
    if isinstance(before, dict) and isinstance(after, dict):
        for name in before | after:
            yield from differences(before.get(name, "none"), after.get(name, "none"), f"{key}.{name}".lstrip("."))
    elif before != after:
        yield key, before, after


def load_run_config(path: Path) -> tuple[Config, list[str]]:
    """The config that a run stored, and the keys in it that were overridden."""
    text = read_text(path, MAX_CONFIG_BYTES)
    values = _parsed(text, str(path))
    keys = values.pop(_OVERRIDDEN, None) or overridden_keys(_FORMAT_1_OVERRIDE.findall(text))
    if not isinstance(keys, list):
        raise InputError(f'{path}: "{_OVERRIDDEN}" should be a list of keys')
    return _checked(values, path, values), list(map(str, keys))


def config_text(config: Config, overridden: Sequence[str] = ()) -> str:
    values = config.model_dump() | ({_OVERRIDDEN: list(overridden)} if overridden else {})
    return yaml.safe_dump(values, sort_keys=False, allow_unicode=True)


def read_values(source: ConfigLike) -> Values:
    if isinstance(source, Config):
        return source.model_dump()
    if isinstance(source, Mapping):
        return normalised(with_overrides({}, {key: value for key, value in source.items() if key != _OVERRIDDEN}))
    path = _find(str(source))
    values = _parsed(read_text(path, MAX_CONFIG_BYTES), str(source))
    values.pop(_OVERRIDDEN, None)
    for key, value in flattened(values).items():
        if key in ("rules", *CODE_KEYS):
            beside = [_beside(path, each) for each in value] if isinstance(value, list) else _beside(path, value)
            set_value(values, key.split("."), beside)
    return values


def _beside(config: Path, value: Any) -> Any:
    """A file that is named from the config's own folder, with its path."""
    if (file := _missing_file(value)) and _exists(config.parent / file):
        return str(config.parent / file) + value.strip().removeprefix(file)
    return value


def _checked(values: Values, source: ConfigLike, in_source: Values) -> Config:
    """A config from its values. An error blames the source if its own values have that fault, and otherwise --set."""
    try:
        return _validated(values)
    except InputError as error:
        where = option("set")
        try:
            _validated(in_source)
        except InputError as own_error:
            if str(own_error) == str(error):
                where = str(source) if isinstance(source, str | Path) else "the config"
        raise InputError(f"{where}: {error}") from None


def _missing_file(value: Any) -> str | None:
    """The file in a value such as `my.yaml:noise=0.1` or `tiny.py:Tiny`, if there is no such file."""
    found = _NAMED_FILE.fullmatch(value.strip()) if isinstance(value, str) else None
    return found[1] if found and not _exists(found[1]) else None


def _exists(path: str | Path) -> bool:
    # Unlike `Path`'s methods, these raise nothing for an overlong name or an unknown user.
    return os.path.exists(os.path.expanduser(path))  # noqa: PTH110, PTH111


def _find(source: str) -> Path:
    bundled = bundled_configs()
    if is_bundled(source):
        return bundled[source.lower()]
    if not Path(source).suffix and not _exists(source):
        raise unknown("config", source, bundled)
    return Path(source)


def _parsed(text: str, where: str) -> Values:
    values = parse_yaml(text, where)
    if not isinstance(values, dict):
        raise InputError(f"{where} is empty" if values is None else f"{where}: expected lines of `key: value`")
    values = normalised(values)
    if isinstance(values.get("rules"), dict | list):
        # As in a game file, a move may be called `no` or `010`.
        values["rules"] = normalised(parse_yaml(text, where, all_text=True))["rules"]
    return values


def _validated(values: Values) -> Config:
    version = typed_value('"version"', str(values.get("version", FORMAT_VERSION)), int)
    if version > FORMAT_VERSION:
        raise InputError(f"it has config format {version}, and this Throwdown reads up to {FORMAT_VERSION}; upgrade it")
    try:
        # Each format has only added keys.
        return Config.model_validate(values | {"version": FORMAT_VERSION})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        path = [str(part) for part in error["loc"]]
        if error["type"] == "extra_forbidden":
            raise _unknown_key(path) from None
        problem = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
        if error["type"] == "model_type":
            problem = "should hold keys"
        if error["type"] != "value_error":
            problem += f", not {str(error['input'])[:60]!r}"
        key = f'"{".".join(path)}" ' if path else ""
        raise InputError(f"{key}{problem}") from None


def _unknown_key(path: list[str]) -> InputError:
    *sections, key = path
    model: Any = Config
    for section in sections:
        model = model.model_fields[section].annotation
    elsewhere = [dotted for dotted in flattened(Config().model_dump()) if dotted.endswith(f".{key}") or dotted == key]
    return unknown("key", key, elsewhere or model.model_fields, f'under "{".".join(sections)}"' if sections else "")
