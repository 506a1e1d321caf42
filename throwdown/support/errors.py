"""The error that bad input raises."""

import difflib
import os
from collections.abc import Iterable

CLOSE_ENOUGH = 0.65
MOST_LISTED = 60
ON_COMMAND_LINE = "THROWDOWN_COMMAND_LINE"
"""Set in the environment while a command runs, so that its workers know too."""

_IN_PYTHON = {
    "set": "overrides",
    "sweep": "values",
    "target": "platform",
    "no-trial": "trial=False",
    "python": "LoadOptions(python=...)",
    "in-process": "LoadOptions(in_process=True)",
}


class InputError(ValueError):
    """Something the user gave is wrong. The command line prints the message and exits with 2."""


def option(flag: str, value: object = None) -> str:
    """An option as this caller would write it: `--rules dilemma` in a command, and `rules="dilemma"` in Python."""
    if os.environ.get(ON_COMMAND_LINE):
        return f"--{flag}" if value is None or value is True else f"--{flag} {value}"
    name = _IN_PYTHON.get(flag, flag.replace("-", "_"))
    if value is None or "=" in name:
        return f"`{name}`"
    return f'`{name}="{value}"`' if isinstance(value, str) else f"`{name}={value}`"


def unknown(what: str, name: str, valid: Iterable[str], where: str = "") -> InputError:
    """An error for a name that does not exist. It suggests a close one, or else lists the choices."""
    by_lower_case = {choice.lower(): choice for choice in valid}
    choices = list(by_lower_case.values())
    if nearest := difflib.get_close_matches(name.lower()[:100], by_lower_case, n=1, cutoff=CLOSE_ENOUGH):
        hint = f'did you mean "{by_lower_case[nearest[0]]}"?'
    elif choices:
        more = f" and {len(choices) - MOST_LISTED:,} more" if len(choices) > MOST_LISTED else ""
        hint = f"the choices are {', '.join(choices[:MOST_LISTED])}{more}"
    else:
        hint = "there are none"
    place = f" {where}" if where else ""
    return InputError(f'unknown {what} "{name[:100]}"{place}; {hint}')


def require_range(what: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InputError(f"{what} must be from {low:,} to {high:,}, not {value:,}")
