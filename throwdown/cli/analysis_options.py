"""What `ratings`, `compare` and `analyse` share: each reads stored results, or plays the players that it is given."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from throwdown.support.errors import InputError
from throwdown.tournament.analysis.stored import holds_results

Against = Annotated[
    list[str] | None,
    typer.Option(metavar="PLAYER", help="An opponent or group; repeatable. Default: zoo."),
]
Matches = Annotated[int, typer.Option(metavar="N", help="Matches against each opponent.")]

_PLAYING_OPTIONS = ("against", "matches", "rules", "rounds", "out", "seed")


def stored_folder(sources: Sequence[str]) -> Path | None:
    """The folder of results, if that is what was named."""
    folders = [Path(source) for source in sources if holds_results(Path(source))]
    if folders and len(sources) > 1:
        raise InputError(f"{folders[0]} holds results; name it alone, or name only players")
    return folders[0] if folders else None


def refuse_playing_options(context: typer.Context) -> None:
    """Stored results are as they were played, so these options would be ignored in silence."""
    for name in _PLAYING_OPTIONS:
        if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE":
            raise InputError(f"--{name} is for playing new matches, and these results are stored")
