"""The options of the commands that play many matches, and the one way in which the analysing ones get results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from throwdown.cli import options
from throwdown.cli.printing import progress_bar
from throwdown.game.rules import Rules
from throwdown.roster import Players, rules_for
from throwdown.support.errors import InputError
from throwdown.tournament import Results, load_results
from throwdown.tournament.results.storage.loading import holds_results
from throwdown.tournament.results.storage.settings import read_settings

CHART_SUFFIXES = (".svg", ".png", ".pdf")
_ONLY_FOR_PLAYING = ("against", "matches", "rules", "rounds", "out", "seed")

Against = Annotated[
    list[str] | None, typer.Option(metavar="PLAYER", help="An opponent or group; repeatable. Default: zoo.")
]
Played = TypeVar("Played")


@dataclass(frozen=True, kw_only=True)
class Resuming:
    resume: Annotated[
        bool, typer.Option("--resume", help="Play only the matches that --out lacks, under its rules and seed.")
    ] = False
    replay_forfeits: Annotated[
        bool, typer.Option("--replay-forfeits", help="With --resume, play again the matches that ended in a forfeit.")
    ] = False
    assume_unchanged: Annotated[
        bool, typer.Option("--assume-unchanged", help="With --resume, keep the matches of bots behind a URL.")
    ] = False


@dataclass(frozen=True, kw_only=True)
class Contest:
    """How the matches are played."""

    matches: Annotated[
        int | None, typer.Option(metavar="N", help="Matches a pairing. Default: 5 in a round robin, otherwise 10.")
    ] = None
    rules: options.TrainedRules = None
    rounds: options.Rounds = None
    out: options.Out = None
    seed: options.Seed = None
    workers: options.Workers = None
    ray: options.Ray = None
    isolation: options.Isolation

    def chosen_rules(self, players: Players, resume: bool = False) -> Rules:
        stored = read_settings(self.out) if resume and self.out and self.rules is None else None
        return (stored.rules if stored else rules_for(players, self.rules)).with_rounds(self.rounds)

    def play(self, function: Callable[..., Played], *players: Any, **more: Any) -> Played:
        """Call `play_tournament` or `evaluate` with these options, under a progress bar."""
        given = {"matches": self.matches, "seed": self.seed, "out": self.out, "ray": self.ray} | more
        rules, loading = self.chosen_rules(players[0], more.get("resume", False)), self.isolation.load_options()
        with progress_bar("Matches") as progress:
            workers = options.worker_count(self.workers)
            return function(*players, rules=rules, workers=workers, options=loading, progress=progress, **given)


def stored_results(context: typer.Context, sources: Sequence[str | Path]) -> Results | None:
    """The results in the folder that is named. None if players are named, whose matches are still to be played."""
    if not (folders := [Path(source) for source in sources if holds_results(Path(source)) or isinstance(source, Path)]):
        return None
    if len(sources) > 1:
        raise InputError(f"{folders[0]} holds results; name it alone, or name only players")
    refuse_playing_options(context)
    return load_results(folders[0])


def refuse_playing_options(context: typer.Context) -> None:
    """Stored results are as they were played, so these options would be ignored in silence."""
    for name in _ONLY_FOR_PLAYING:
        if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE":
            raise InputError(f"--{name} is for playing new matches, and these results are stored")


def require_new_chart_file(path: Path | None) -> None:
    if path and (path.suffix.lower() not in CHART_SUFFIXES or path.exists()):
        raise InputError(f"--plot takes a new file whose name ends in .svg, .png or .pdf, not {path}")
