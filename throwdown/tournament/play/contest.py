"""What playing a tournament and playing an evaluation share: their folder, resuming it, and the scheduler."""

import contextlib
import functools
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules, RulesLike, parse_rules
from throwdown.roster import Players, rules_for
from throwdown.roster.lineup import for_both_seats
from throwdown.support.errors import InputError, option
from throwdown.support.files import require_empty_folder
from throwdown.support.seeds import seed_or_random
from throwdown.tournament.play.match import require_separate
from throwdown.tournament.play.scheduler import MatchProgress, Scheduler
from throwdown.tournament.results.series import Series, plan_series
from throwdown.tournament.results.storage.log import Log
from throwdown.tournament.results.storage.migration import stored_settings
from throwdown.tournament.results.storage.settings import Participant, Settings, address_digest
from throwdown.tournament.results.storage.store import Spool, Store

DEFAULT_MATCHES = {"tournament": 5, "evaluation": 10}
_A = {"tournament": "a tournament", "evaluation": "an evaluation"}


class Destination(NamedTuple):
    """The folder for the results, if any, and what to do with the matches that it holds."""

    out: str | os.PathLike[str] | None
    resume: bool
    replay_forfeits: bool
    assume_unchanged: bool

    def participant(self, entrant: Entrant, settings: Settings, weight: float = 1.0) -> Participant:
        """`settings` are the stored ones. Of a player that cannot be looked into, no match is kept unasked."""
        new = Participant.of(entrant, settings.rules, weight)
        for old in settings.players + settings.opponents:
            is_other = old.name == new.name and old.fingerprint != new.fingerprint
            if is_other and old.fingerprint.startswith(address_digest(entrant)):
                if self.assume_unchanged:
                    return replace(new, fingerprint=old.fingerprint)
                logging.getLogger("throwdown").info(
                    f"Nothing shows whether {new.name} has changed, so its matches are played again. "
                    f"To keep them, resume with {option('assume-unchanged', True)}."
                )
                break
        return new

    def settings(
        self, kind: str, players: Players, rules: RulesLike | None, seed: int | None, matches: int | None
    ) -> Settings:
        """New settings, or on a resume the stored ones, of which only `matches` may change. None is not given."""
        if (stored := self._stored(kind)) is None:
            matches = DEFAULT_MATCHES[kind] if matches is None else matches
            found = rules_for(players, rules)
            rules = for_both_seats(found) if kind == "tournament" and rules is None else found
            return Settings(kind, rules, seed_or_random(seed), _even_over_seats(kind, rules, matches))
        rules = stored.rules if rules is None else parse_rules(rules)
        if rules.game != stored.rules.game:
            raise InputError(f"the stored {kind} has other moves or payoffs; leave {option('rules')} out to resume it")
        if replace(rules, name=stored.rules.name) != stored.rules:
            raise InputError(f"the stored {kind} has other rules; resume it with {option('rules', stored.rules.spec)}")
        if seed not in (None, stored.seed):
            raise InputError(f"the stored {kind} has the seed {stored.seed}; leave {option('seed')} out to resume it")
        return replace(
            stored, rules=rules, matches=stored.matches if matches is None else _even_over_seats(kind, rules, matches)
        )

    def _stored(self, kind: str) -> Settings | None:
        for flag, given in ("replay-forfeits", self.replay_forfeits), ("assume-unchanged", self.assume_unchanged):
            if given and not self.resume:
                raise InputError(f"{option(flag)} needs {option('resume', True)}")
        if self.out is None:
            if self.resume:
                raise InputError(
                    f"{option('resume', True)} needs {option('out')}, the folder of the {kind} to go on with"
                )
            return None
        folder = Path(self.out)
        if not self.resume:
            require_empty_folder(
                folder, f"add {option('resume', True)} to go on with its {kind}, or choose another {option('out')}"
            )
            return None
        if (stored := stored_settings(folder)) is None:
            require_empty_folder(folder, f"it holds no {kind} to resume")
        elif stored.kind != kind:
            raise InputError(f"{folder} holds {_A[stored.kind]}, not {_A[kind]}; choose another {option('out')}")
        return stored


def _even_over_seats(kind: str, rules: Rules, matches: int) -> int:
    if kind == "tournament" and rules.seat:
        raise InputError("in a tournament every player takes both seats, so leave `seat` out of the rules")
    return matches + matches % len(rules.seatings) if matches > 0 else matches


class Playing(NamedTuple):
    all_series: list[Series]
    play: Callable[[Sequence[Series]], None]
    """Plays whatever these series lack."""
    store: Store | None


@contextlib.contextmanager
def open_series(
    settings: Settings,
    entrants: Sequence[Entrant],
    destination: Destination,
    workers: int,
    ray: str | None,
    progress: MatchProgress | None,
) -> Iterator[Playing]:
    """The series of the settings, ready to play. `entrants` are its players, then its opponents."""
    spool, folder = Spool(), None if destination.out is None else Path(destination.out)
    entrant_of = dict(zip(map(id, settings.players + settings.opponents), entrants, strict=True))
    all_series = []
    for series in plan_series(settings, Log(folder, settings.rules) if folder else spool):
        first, second = series.entrants = tuple(entrant_of[id(each)] for each in series.participants)
        if not (settings.kind == "tournament" and first is second and first.exclusive):
            require_separate(first, second)
            all_series.append(series)
    workers = min(workers, len(all_series) * settings.matches)
    with contextlib.ExitStack() as stack:
        scheduler = stack.enter_context(contextlib.closing(Scheduler(entrants, settings.rules, workers, ray, progress)))
        store = stack.enter_context(contextlib.closing(Store(folder, settings))) if folder else None
        if store and destination.resume:
            _recover(store, all_series, destination.replay_forfeits)
        yield Playing(all_series, functools.partial(scheduler.play, store=store or spool), store)


def _recover(store: Store, all_series: list[Series], replay_forfeits: bool) -> None:
    store.recover(all_series)
    if replay_forfeits:
        for series in all_series:
            series.forget_forfeits()
    missing = sum(len(series.missing()) for series in all_series)
    kept = sum(map(len, all_series)) - missing
    logging.getLogger("throwdown").info(f"Resuming: {kept:,} stored, {missing:,} to play.")
