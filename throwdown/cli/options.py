"""The options that commands share, alone or in groups."""

import functools
import inspect
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from throwdown.game.rules import RULE_NAMES

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

PLAYER_HELP = "A zoo bot or group, champion, memory, roshambo:NAME, an agent, a run, a bot file or folder, or a URL."
RULES_HELP = f"{', '.join(RULE_NAMES)}, or a game file; change fields as in dynamite:sticks=50."

TrainedRules = Annotated[
    str | None,
    Option(
        "--rules", metavar="NAME", help=f"{RULES_HELP} Default: those that a named agent trained under, or classic."
    ),
]
RulesSpec = Annotated[str, Option("--rules", metavar="NAME", help=RULES_HELP)]
Rounds = Annotated[
    int | None, Option("--rounds", "-m", metavar="N", help="Rounds in a match, in place of the rules' own.")
]
Seed = Annotated[
    int | None,
    Option("--seed", metavar="N", min=0, help="The same seed gives the same result. Default: a random one."),
]
Workers = Annotated[
    int | None,
    Option("--workers", metavar="N", min=1, help="Processes to use. Default: one a core."),
]
Ray = Annotated[
    str | None, Option("--ray", metavar="ADDRESS", help="Spread the work over the Ray cluster at HOST:PORT.")
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Out = Annotated[Path | None, Option("--out", metavar="DIR", help="A new or empty folder for the results.")]
Python = Annotated[
    str | None,
    Option("--python", metavar="PATH", help="The Python, or virtual environment, that runs Python 3 bot files."),
]


@dataclass(frozen=True)
class Isolation:
    """How bot files are run. A limit that is not given keeps its default."""

    in_process: Annotated[
        bool, Option("--in-process", help="Run Python bots inside the referee: faster, but only for bots you trust.")
    ] = False
    move_seconds: Annotated[
        float | None, Option("--move-seconds", metavar="S", help="The time that a bot may take over one move.")
    ] = None
    match_seconds: Annotated[
        float | None, Option("--match-seconds", metavar="S", help="The time that a bot may take over a match.")
    ] = None
    memory_mb: Annotated[int | None, Option("--memory-mb", metavar="MB", help="The memory that a bot may use.")] = None
    python: Python = None

    def load_options(self) -> "LoadOptions":
        from throwdown.formats import LoadOptions

        return LoadOptions(**{key: value for key, value in vars(self).items() if value is not None})


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Lets a command take a dataclass of options as one parameter. Typer sees each field as an option of its own."""

    @functools.wraps(command)
    def flat_command(**values: Any) -> None:
        _call(command, values)

    flat_command.__signature__ = inspect.Signature(list(_options(command)))  # type: ignore[attr-defined]
    return flat_command


def _options(function: Callable[..., Any]) -> Iterator[inspect.Parameter]:
    for parameter in inspect.signature(function).parameters.values():
        if _is_group(parameter):
            yield from _options(parameter.annotation)
        else:
            yield parameter.replace(kind=parameter.KEYWORD_ONLY)


def _call(function: Callable[..., Any], values: dict[str, Any]) -> Any:
    taken = inspect.signature(function).parameters.items()
    return function(
        **{name: _call(each.annotation, values) if _is_group(each) else values[name] for name, each in taken}
    )


def _is_group(parameter: inspect.Parameter) -> bool:
    return is_dataclass(parameter.annotation)


def worker_count(workers: int | None) -> int:
    """`--workers`, or every core that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return workers or cores or 1
