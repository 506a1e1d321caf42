"""The options that commands share.

def command(rules: options.RulesSpec = "classic", seed: options.Seed = None, as_json: options.Json = False)
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

PLAYER_HELP = "A zoo bot or group, champion, roshambo:NAME, an agent, a run, a bot file or folder, or a URL."
RULES_HELP = (
    "classic, hundred, kaggle, dynamite, dynamite-strict, lizard-spock, well, weighted, or a game file; "
    "change fields as in dynamite:sticks=50."
)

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

InProcess = Annotated[
    bool,
    Option("--in-process", help="Run Python bots inside the referee: faster, but only for bots you trust."),
]
MoveSeconds = Annotated[
    float | None, Option("--move-seconds", metavar="S", help="The time that a bot may take over one move.")
]
MatchSeconds = Annotated[
    float | None, Option("--match-seconds", metavar="S", help="The time that a bot may take over a match.")
]
MemoryMb = Annotated[int | None, Option("--memory-mb", metavar="MB", help="The memory that a bot may use.")]
Python = Annotated[
    str | None,
    Option("--python", metavar="PATH", help="The Python, or virtual environment, that runs Python 3 bot files."),
]


def load_options(
    in_process: bool = False,
    move_seconds: float | None = None,
    match_seconds: float | None = None,
    memory_mb: int | None = None,
    python: str | None = None,
) -> "LoadOptions":
    """How to run bot files, from the five options above; those not given keep their defaults."""
    from throwdown.formats import LoadOptions

    limits: dict[str, Any] = {
        "move_seconds": move_seconds,
        "match_seconds": match_seconds,
        "memory_mb": memory_mb,
        "python": python,
    }
    return LoadOptions(in_process=in_process, **{key: limit for key, limit in limits.items() if limit is not None})


def worker_count(workers: int | None) -> int:
    """`--workers`, or every core that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return workers or cores or 1
