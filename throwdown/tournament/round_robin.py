"""A round robin."""

import itertools
import logging
import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from throwdown.game.rules import Rules, RulesLike, parse_rules
from throwdown.roster import Players, resolve
from throwdown.support.errors import InputError, unknown
from throwdown.support.files import require_empty_folder
from throwdown.support.seeds import derive_seed, seed_or_random
from throwdown.tournament.outputs import write_tournament
from throwdown.tournament.scheduler import MatchProgress, Scheduler
from throwdown.tournament.series import Series, require_feasible
from throwdown.tournament.standings import RANKINGS, rank
from throwdown.tournament.store import Settings, Store, read_settings
from throwdown.tournament.tournament import Tournament

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

DEFAULT_MATCHES = 5
MAX_PLAYERS = 500


def play_tournament(
    players: Players,
    rules: RulesLike = "classic",
    *,
    matches: int | None = None,
    seed: int | None = None,
    ranking: str | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    replay_forfeits: bool = False,
    workers: int = 1,
    ray: str | None = None,
    options: "LoadOptions | None" = None,
    progress: MatchProgress | None = None,
    on_start: Callable[[list[Series], Store, str], None] | None = None,
) -> Tournament:
    """Every player meets every other `matches` times. `out` gets each match, the tables and the report.

    A match's seed comes from the players' names, so neither their order nor the other entries change it.
    With `resume`, `matches` and `seed` default to those stored in `out`, and `replay_forfeits` plays
    again the stored matches that ended in a forfeit. With `out`, `on_start` is called before any match is played,
    with the series so far, the store and the ranking.
    """
    if replay_forfeits and not resume:
        raise InputError("--replay-forfeits needs --resume")
    rules = parse_rules(rules)
    ranking = (ranking or rules.ranking).lower()
    if ranking not in RANKINGS:
        raise unknown("ranking", ranking, RANKINGS)
    folder = None if out is None else Path(out)
    settings = _settings(rules, matches, seed, _stored_settings(folder, resume))
    entrants = sorted(resolve(players, rules, options), key=lambda entrant: entrant.name)
    if not 2 <= len(entrants) <= MAX_PLAYERS:
        raise InputError(f"a tournament needs from 2 to {MAX_PLAYERS:,} players, not {len(entrants):,}")
    pairings = list(itertools.combinations(entrants, 2))
    require_feasible(len(pairings), settings.matches)
    all_series = [
        Series(first, second, rules, derive_seed(settings.seed, first.name, second.name), settings.matches)
        for first, second in pairings
    ]
    with ExitStack() as stack:
        workers = min(workers, len(pairings) * settings.matches)
        with closing(Scheduler(entrants, rules, workers, ray, progress)) as scheduler:
            store = stack.enter_context(closing(Store(folder, settings))) if folder else None
            if store and resume:
                _recover(store, all_series, replay_forfeits)
            if store and on_start:
                on_start(all_series, store, ranking)
            scheduler.play(all_series, store)
        tournament = Tournament(settings, ranking, rank(all_series, ranking), all_series)
        if store:
            write_tournament(tournament, store)
    return tournament


def _stored_settings(folder: Path | None, resume: bool) -> Settings | None:
    if folder is None:
        if resume:
            raise InputError("--resume needs --out, the folder of the tournament to go on with")
        return None
    if not resume:
        require_empty_folder(folder, "add --resume to go on with its tournament, or choose another --out")
        return None
    if (stored := read_settings(folder)) is None:
        require_empty_folder(folder, "it holds no tournament to resume")
    elif stored.kind != "tournament":
        raise InputError(f"{folder} holds an {stored.kind}, not a tournament; choose another --out")
    return stored


def _settings(rules: Rules, matches: int | None, seed: int | None, stored: Settings | None) -> Settings:
    if stored is None:
        return Settings("tournament", rules, seed_or_random(seed), DEFAULT_MATCHES if matches is None else matches)
    if rules.game != stored.rules.game:
        raise InputError("the stored tournament has other moves or payoffs; leave --rules out to resume it")
    if replace(rules, name=stored.rules.name) != stored.rules:
        raise InputError(f"the stored tournament has other rules; resume it with --rules {stored.rules.spec}")
    if seed not in (None, stored.seed):
        raise InputError(f"the stored tournament has the seed {stored.seed}; leave --seed out to resume it")
    return Settings("tournament", rules, stored.seed, stored.matches if matches is None else matches)


def _recover(store: Store, all_series: list[Series], replay_forfeits: bool) -> None:
    store.recover(all_series)
    if replay_forfeits:
        for series in all_series:
            series.forget_forfeits()
    missing = sum(len(series.missing()) for series in all_series)
    kept = sum(map(len, all_series)) - missing
    logging.getLogger("throwdown").info(f"Resuming: {kept:,} matches are stored, {missing:,} are to play.")
