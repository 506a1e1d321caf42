"""The keys that a sweep varies, with their values, and the folder of each combination."""

import itertools
import math
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import yaml

from throwdown.support.errors import InputError
from throwdown.support.yaml_text import parse_yaml
from throwdown.training.overrides import Override, override_text, plain_dotted_key

MAX_RUNS = 500
MAX_FOLDER_NAME = 120

Axes = dict[str, list[str]]
"""Each swept key's values, as `--set` would take them."""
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


def axis_overrides(values: Mapping[str, Sequence[Any]], earlier: Axes) -> dict[str, dict[str, Override]]:
    """For each key, the override that sets each value, by the value's text. A number keeps its earlier spelling."""
    axes: dict[str, dict[str, Override]] = {}
    for given_key, listed in values.items():
        if (key := plain_dotted_key(given_key)) in axes:
            raise InputError(f'"{key}" is swept twice')
        if key == "seed":
            raise InputError("to sweep over seeds, use --seeds")
        if isinstance(listed, str) or not isinstance(listed, Iterable):
            raise InputError(f'the values of "{key}" should be a list')
        overrides: list[Override] = [f"{key}={each}" if type(each) is str else (key, each) for each in listed]
        if not overrides:
            raise InputError("a sweep needs values for each key, as in --sweep network.hidden=16,32")
        spellings = {_meaning(text): text for text in earlier.get(key, [])}
        texts = [override_text(override).removeprefix(f"{key}=") for override in overrides]
        texts = [spellings.get(_meaning(text), text) for text in texts]
        if len(set(texts)) < len(texts):
            raise InputError("list each value of a sweep once")
        axes[key] = dict(zip(texts, overrides, strict=True))
    return axes


def grown(earlier: Sequence[Item], given: Sequence[Item]) -> list[Item]:
    """Both lists' items: in the given order if that has them all, and otherwise with the earlier ones first."""
    return list(given) if set(earlier) <= set(given) else list(dict.fromkeys([*earlier, *given]))


def grid(axes: Axes, seeds: int) -> list[dict[str, str]]:
    """Every combination of values. Without axes there is one, which is empty."""
    if (runs := seeds * math.prod(map(len, axes.values()))) > MAX_RUNS:
        raise InputError(f"this sweep has {runs:,} runs, over the limit of {MAX_RUNS}")
    combinations = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]
    if len({folder_name(values).lower() for values in combinations}) < len(combinations):
        raise InputError("list each value of a sweep once")
    return combinations


def folder_name(values: dict[str, str]) -> str:
    """Where a name cannot spell the values, a hash keeps it apart from the others."""
    text = ",".join(f"{key}={text}" for key, text in values.items())
    name = re.sub(r"[^A-Za-z0-9_.=,+-]+", "_", text)[:MAX_FOLDER_NAME]
    return name if name == text else f"{name}-{zlib.crc32(text.encode(errors='replace')):08x}"


def _meaning(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text.strip("'\"")
