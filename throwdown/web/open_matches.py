"""The matches that open pages are showing."""

import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

from throwdown.game.entrant import Entrant
from throwdown.support.errors import InputError
from throwdown.support.seeds import seed_or_random
from throwdown.tournament.play.interactive import LiveMatch
from throwdown.web.menu import Menu
from throwdown.web.open_match import OpenMatch
from throwdown.web.turns import Turns

MOST_MATCHES = 8


class OpenMatches:
    def __init__(self, menu: Menu) -> None:
        self._menu = menu
        self._matches: OrderedDict[str, OpenMatch] = OrderedDict()
        """The one that has been idle for longest comes first."""
        self._why_closed: dict[str, str] = {}
        self._closing: dict[str, Future[None]] = {}
        """By fingerprint, the end of the last match of each player that plays one at a time."""
        self._lock = threading.RLock()
        self._in_process_turns = Turns()

    def start(self, setup: dict[str, Any], replaces: str | None, viewer: str) -> str:
        """Start a match between two of the menu's players, or the viewer and one, and give its key.

        The match that it `replaces` is closed only once nothing stands in the way of the new one, and only if no
        other page than `viewer` has it open. One that has fallen silent counts, since a browser may freeze a tab.
        """
        keys = {seat: setup[seat] for seat in ("first", "second") if setup[seat] is not None}
        turns = self._in_process_turns if any(map(self._menu.runs_in_process, keys.values())) else Turns()
        rules = self._menu.rules(setup["rules"]).with_rounds(setup["rounds"])
        with turns.briefly():
            choices = {seat: self._menu.choose(key, setup["rules"]) for seat, key in keys.items()}
        setup = setup | {seat: choice.key for seat, choice in choices.items()}
        entrants = [choice.entrant for choice in choices.values()]
        for entrant in entrants:
            entrant.check_rules(rules)
        claims = _claims(entrants)
        if len(claims) > len(set(claims)):
            raise InputError(f'"{entrants[0].name}" plays one match at a time, so it cannot play itself')
        first = None if setup["first"] is None else entrants[0]
        match, key = LiveMatch(first, entrants[-1], rules, seed_or_random(setup["seed"])), secrets.token_urlsafe(12)
        with self._lock:
            self._end_rivals(entrants, viewer)
            self.leave(replaces or "", viewer)
            if replaces and replaces in self._matches and not self._matches[replaces].heard_from:
                self.end(replaces, "was replaced by a newer one")
            if len(self._matches) >= MOST_MATCHES:
                least_missed = min(self._matches, key=lambda key: _worth(self._matches[key]))
                self.end(least_missed, "was closed to make room for newer ones")
            after = [self._closing[claim] for claim in claims if claim in self._closing]
            self._matches[key] = OpenMatch(match, setup, turns, after)
        return key

    def use(self, key: str, viewer: str) -> OpenMatch:
        with self._lock:
            if key not in self._matches:
                why = self._why_closed.get(key, "is unknown to the server, which has been restarted since it began")
                raise InputError(f"this match {why}; start another")
            self._matches.move_to_end(key)
            self._matches[key].heard_from[viewer] = time.monotonic()
            return self._matches[key]

    def leave(self, key: str, viewer: str) -> None:
        with self._lock:
            if key in self._matches:
                self._matches[key].heard_from.pop(viewer, None)

    def end(self, key: str, why: str = "was closed") -> None:
        with self._lock:
            if open_match := self._matches.pop(key, None):
                self._why_closed[key] = why
                self._closing |= dict.fromkeys(_claims(open_match.match.entrants), open_match.close())

    def close(self) -> None:
        for key in list(self._matches):
            self.end(key)

    def _end_rivals(self, entrants: Sequence[Entrant], viewer: str) -> None:
        """Free the players that play one match at a time, unless another page's match would be lost by it."""
        for entrant in entrants:
            for key, other in list(self._matches.items()):
                if set(_claims([entrant])) & set(_claims(other.match.entrants)):
                    if other.viewers - {viewer} and not other.match.state.over:
                        raise InputError(f'"{entrant.name}" plays one match at a time, and is in one in another tab')
                    self.end(key, "was closed, because a player that plays one match at a time began another")


def _claims(entrants: Sequence[Entrant]) -> list[str]:
    return [entrant.address() for entrant in entrants if entrant.exclusive]


def _worth(open_match: OpenMatch) -> tuple[bool, ...]:
    """Finished matches go first, then abandoned ones. A person's moves cannot be played again, so they go last."""
    match = open_match.match
    return not match.state.over, bool(open_match.viewers), match.has_person and match.state.played > 0
