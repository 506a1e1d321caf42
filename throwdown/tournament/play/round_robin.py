"""A round robin."""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from throwdown.game.rules import RulesLike
from throwdown.roster import Players, as_list, resolve
from throwdown.support.errors import InputError, unknown
from throwdown.tournament.play.contest import Destination, open_series
from throwdown.tournament.play.scheduler import MatchProgress
from throwdown.tournament.results.series import Series
from throwdown.tournament.results.storage.outputs import write_tournament
from throwdown.tournament.results.storage.settings import RANKINGS
from throwdown.tournament.results.storage.store import Store
from throwdown.tournament.results.tournament import Tournament

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

MAX_PLAYERS = 500


def play_tournament(
    players: Players,
    rules: RulesLike | None = None,
    *,
    matches: int | None = None,
    seed: int | None = None,
    ranking: str | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    replay_forfeits: bool = False,
    assume_unchanged: bool = False,
    workers: int = 1,
    ray: str | None = None,
    options: "LoadOptions | None" = None,
    progress: MatchProgress | None = None,
    on_start: Callable[[list[Series], Store, str], None] | None = None,
) -> Tournament:
    """Play a round robin, in which every player meets every other.

    Args:
        players: Names, groups, paths, `Player` classes, or a dict that gives them names.
        rules: A rule set's name, a game file or a `Rules`. By default, the players' training rules, or `classic`.
        matches: How many each pair plays. The default is 5. Where the seats differ, it is rounded up to an even number.
        seed: With the two names it gives each match's seed, so the other entries and their order change nothing.
        ranking: `league`, `score` or `rounds`. The default is the rules' own.
        out: A folder that gets each match, the tables and the report.
        resume: Play only what `out` lacks. The rules, matches, seed and ranking then default to the stored ones.
        replay_forfeits: On a resume, play again the matches that ended in a forfeit.
        assume_unchanged: On a resume, keep the matches of players that cannot be looked into, such as a URL.
        workers: How many processes play.
        ray: The address of a Ray cluster to play on.
        options: How bot files are run, and their limits.
        progress: Called with the number of matches played, and the number due.
        on_start: With `out`, called before any match is played, with the series so far, the store and the ranking.
    """
    destination = Destination(out, resume, replay_forfeits, assume_unchanged)
    players = as_list(players)
    settings = destination.settings("tournament", players, rules, seed, matches)
    ranking = (ranking or settings.ranking or settings.rules.ranking).lower()
    if ranking not in RANKINGS:
        raise unknown("ranking", ranking, RANKINGS)
    entrants = sorted(resolve(players, settings.rules, options), key=lambda entrant: entrant.name)
    if not 2 <= len(entrants) <= MAX_PLAYERS:
        raise InputError(f"a tournament needs from 2 to {MAX_PLAYERS:,} players, not {len(entrants):,}")
    participants = tuple(destination.participant(entrant, settings) for entrant in entrants)
    settings = replace(settings, ranking=ranking, players=participants)
    with open_series(settings, entrants, destination, workers, ray, progress) as (all_series, play, store):
        contested = [series for series in all_series if series.names[0] != series.names[1]]
        if store and on_start:
            on_start(contested, store, ranking)
        play(contested)
        play(all_series[len(contested) :])
        tournament = Tournament.of(settings, all_series)
        if store:
            write_tournament(tournament, store)
    return tournament
