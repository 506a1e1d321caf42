"""Names with parameters, such as `cycle:moves=RRPS` or `dynamite:sticks=50,target=500`."""

import math
from collections.abc import Mapping
from typing import Any

from throwdown.support.errors import InputError, unknown

TRUTHS = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


def plain_key(key: Any) -> str:
    return str(key).strip().lower().replace("-", "_")


def split_spec(spec: str) -> tuple[str, dict[str, str]]:
    """The name in lower case, and its parameters as text."""
    name, _, listed = spec.partition(":")
    parameters: dict[str, str] = {}
    for item in filter(str.strip, listed.split(",")):
        key, equals, value = item.partition("=")
        key = plain_key(key)
        if not equals:
            raise InputError(f'expected key=value in "{spec}", not "{item}"')
        if key in parameters:
            raise InputError(f'"{key}" is given twice in "{spec}"')
        parameters[key] = value.strip()
    return name.strip().lower(), parameters


def typed_parameters(owner: str, given: Mapping[str, str], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The defaults, overridden by the given text read as each default's type."""
    values = dict(defaults)
    for key, text in given.items():
        if key not in defaults:
            raise unknown("parameter", key, defaults, f'of "{owner}"')
        values[key] = typed_value(f'"{key}" of "{owner}"', text, type(defaults[key]))
    return values


def typed_value(what: str, text: str, kind: type) -> Any:
    if kind is str:
        return text
    if kind is bool:
        if text.lower() not in TRUTHS:
            raise InputError(f'{what} must be true or false, not "{text}"')
        return TRUTHS[text.lower()]
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or (kind is int and not number.is_integer()):
        raise InputError(f'{what} must be a {"whole " if kind is int else ""}number, not "{text}"')
    return kind(number)
