"""Reading and writing configs as YAML."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from throwdown.compiled.cache import PACKAGE
from throwdown.support.errors import InputError, unknown
from throwdown.support.files import read_text
from throwdown.support.specs import plain_key
from throwdown.support.yaml_text import parse_yaml
from throwdown.training.config import FORMAT_VERSION, Config

MAX_CONFIG_BYTES = 100_000
# Their keys are the user's own words.
_AS_WRITTEN = ("rules",)
# The wheel carries the configs inside the package; a checkout has them beside it.
BUNDLED = PACKAGE / "configs" if (PACKAGE / "configs").is_dir() else PACKAGE.parent / "configs"


def bundled_configs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUNDLED.glob("*.yaml"))}


def load_config(source: str | Path | Config, overrides: Iterable[str] = ()) -> Config:
    """A bundled name, a file or a config, with overrides such as `ppo.learning_rate=1e-3`."""
    values = source.model_dump() if isinstance(source, Config) else _read(str(source))
    for override in overrides:
        _apply(values, override)
    return _validated(values, "--set")


def config_text(config: Config) -> str:
    return yaml.safe_dump(config.model_dump(), sort_keys=False, allow_unicode=True)


def flattened(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested keys joined with dots."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        flat |= flattened(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {prefix + key: value}
    return flat


def _read(source: str) -> dict[str, Any]:
    values = parse_yaml(read_text(_find(source), MAX_CONFIG_BYTES), source)
    if not isinstance(values, dict):
        raise InputError(f"{source} is empty" if values is None else f"{source}: expected lines of `key: value`")
    values = _normalised(values)
    _validated(values, source)
    return values


def _find(source: str) -> Path:
    bundled = bundled_configs()
    if source.lower() in bundled and not Path(source).is_file():
        return bundled[source.lower()]
    if not Path(source).suffix and not Path(source).exists():
        raise unknown("config", source, bundled)
    return Path(source)


def _normalised(values: dict[Any, Any]) -> dict[str, Any]:
    """Keys in any letter case. A key with nothing under it keeps its default."""
    return {
        plain_key(key): _normalised(value) if isinstance(value, dict) and plain_key(key) not in _AS_WRITTEN else value
        for key, value in values.items()
        if value is not None
    }


def _apply(values: dict[str, Any], override: str) -> None:
    dotted, equals, text = override.partition("=")
    if not equals:
        raise InputError(f'--set takes key=value, not "{override}"')
    *sections, last = map(plain_key, dotted.split("."))
    for section in sections:
        values = values.setdefault(section, {})
        if not isinstance(values, dict):
            raise InputError(f'--set: "{section}" has no keys under it')
    value = parse_yaml(text, f"--set {dotted}")
    values[last] = _normalised({last: value}).get(last)


def _validated(values: dict[str, Any], where: str) -> Config:
    if isinstance(version := values.get("version"), int) and version > FORMAT_VERSION:
        raise InputError(f"{where} has config format {version}, and this Throwdown reads up to {FORMAT_VERSION}")
    try:
        return Config.model_validate(values)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        path = [str(part) for part in error["loc"]]
        if error["type"] == "extra_forbidden":
            raise InputError(f"{where}: {_unknown_key(path)}") from None
        problem = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
        if error["type"] == "model_type":
            problem = "should hold keys"
        if error["type"] != "value_error":
            problem += f", not {str(error['input'])[:60]!r}"
        key = f'"{".".join(path)}" ' if path else ""
        raise InputError(f"{where}: {key}{problem}") from None


def _unknown_key(path: list[str]) -> InputError:
    *sections, key = path
    model: Any = Config
    for section in sections:
        model = model.model_fields[section].annotation
    elsewhere = [dotted for dotted in flattened(Config().model_dump()) if dotted.endswith(f".{key}") or dotted == key]
    return unknown("key", key, elsewhere or model.model_fields, f'under "{".".join(sections)}"' if sections else "")
