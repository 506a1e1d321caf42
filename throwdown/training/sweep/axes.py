"""The keys that a sweep varies, with their values, and the folder of each combination."""

import itertools
import math
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import yaml

from throwdown.support.errors import InputError, option
from throwdown.support.yaml_text import parse_yaml
from throwdown.training.config.overrides import Override, override_text, plain_dotted_key

MAX_RUNS = 500
MAX_FOLDER_NAME = 120

Axes = dict[str, list[str]]
"""Each swept key's values, as `--set` would take them."""
Setting = dict[str, str]
"""One value for each swept key."""
Item = TypeVar("Item")


def parse_axes(listed: Iterable[str]) -> Axes:
    """From each `KEY=A,B`. The values are those of a YAML list, so one with a comma goes in quotes or brackets."""
    axes: Axes = {}
    for item in listed:
        key, equals, text = item.partition("=")
        values = f"[{text}]"
        if not equals or not isinstance(parse_yaml(values, f"--sweep {key}"), list):
            raise InputError(f'--sweep takes KEY=A,B, not "{item}"')
        if key in axes:
            raise InputError(f'"{key}" is swept twice')
        sequence: Any = yaml.compose(values, yaml.SafeLoader)
        axes[key] = [values[node.start_mark.index : node.end_mark.index] for node in sequence.value]
    return axes


@dataclass(frozen=True)
class Grid:
    axes: Axes
    given: dict[tuple[str, str], Override]
    """By key and text, the values that were given just now. Those from Python may be classes."""

    @classmethod
    def of(cls, values: Mapping[str, Sequence[Any]], earlier: Axes) -> "Grid":
        """The earlier values, and those given. One that is among both keeps its earlier spelling."""
        axes = dict(earlier)
        given: dict[tuple[str, str], Override] = {}
        for given_key, listed in values.items():
            if (key := plain_dotted_key(given_key)) in {other for other, _ in given}:
                raise InputError(f'"{key}" is swept twice')
            if key == "seed":
                raise InputError(f"to sweep over seeds, use {option('seeds')}")
            if earlier and key not in earlier:
                raise InputError(f"this sweep is over {', '.join(earlier)}; resume it with the same keys")
            if isinstance(listed, str) or not isinstance(listed, Iterable) or not (listed := list(listed)):
                raise InputError(f'"{key}" needs a list of values')
            spellings = {_meaning(text): text for text in earlier.get(key, [])}
            for value in listed:
                override: Override = f"{key}={value}" if type(value) is str else (key, value)
                text = override_text(override).removeprefix(f"{key}=")
                if (item := (key, spellings.get(_meaning(text), text))) in given:
                    advice = "give each a name of its own" if callable(value) else "list each value once"
                    raise InputError(f'two values of "{key}" are {text}; {advice}')
                given[item] = override
            axes[key] = grown(earlier.get(key, []), [text for other, text in given if other == key])
        return cls(axes, given)

    def combinations(self, seeds: int) -> list[Setting]:
        """Without axes there is one, which is empty."""
        if (runs := seeds * math.prod(map(len, self.axes.values()))) > MAX_RUNS:
            raise InputError(f"this sweep has {runs:,} runs, over the limit of {MAX_RUNS}")
        found = [dict(zip(self.axes, values, strict=True)) for values in itertools.product(*self.axes.values())]
        if len({folder_name(values).lower() for values in found}) < len(found):
            raise InputError("list each value of a sweep once")
        return found

    def overrides(self, values: Setting) -> list[Override]:
        return [self.given.get(item, "=".join(item)) for item in values.items()]


def grown(earlier: Sequence[Item], given: Sequence[Item]) -> list[Item]:
    """Both lists' items: in the given order if that has them all, and otherwise with the earlier ones first."""
    return list(given) if set(earlier) <= set(given) else list(dict.fromkeys([*earlier, *given]))


def folder_name(values: Setting) -> str:
    """Where a name cannot spell the values, a hash keeps it apart from the others."""
    text = ",".join(f"{key}={text}" for key, text in values.items())
    name = re.sub(r"[^A-Za-z0-9_.=,+-]+", "_", text)[:MAX_FOLDER_NAME]
    return name if name == text else f"{name}-{zlib.crc32(text.encode(errors='replace')):08x}"


def _meaning(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text.strip("'\"")
