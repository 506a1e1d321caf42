"""The matches that open pages are showing."""

import secrets
import time
from collections import OrderedDict
from dataclasses import asdict
from typing import Any

from throwdown.game.entrant import Entrant
from throwdown.game.moves import Move
from throwdown.support.errors import InputError
from throwdown.support.seeds import seed_or_random
from throwdown.tournament.live_match import LiveMatch
from throwdown.web.menu import Menu

MOST_MATCHES = 8
# A slow bot gets fewer rounds than were asked for, so that the page keeps moving.
SECONDS_A_REQUEST = 0.2


class Arena:
    """Use it from one thread: entrants share processes between their matches."""

    def __init__(self, menu: Menu) -> None:
        self.menu = menu
        self._matches: OrderedDict[str, LiveMatch] = OrderedDict()

    def start(self, first: str | None, second: str, spec: str, rounds: int | None, seed: int | None) -> dict[str, Any]:
        """Start a match between two of the menu's players; with no `first`, between the viewer and one."""
        rules = self.menu.rules(spec).with_rounds(rounds)
        entrants = [self.menu.entrant(key, spec) for key in (first, second) if key is not None]
        for entrant in entrants:
            entrant.check_rules(rules)
            if entrant.exclusive and entrants.count(entrant) > 1:
                raise InputError(f'"{entrant.name}" plays one match at a time, so it cannot play itself')
        self._make_room(entrants)
        key = secrets.token_urlsafe(12)
        self._matches[key] = LiveMatch(
            None if first is None else entrants[0], entrants[-1], rules, seed_or_random(seed)
        )
        return self._report(key, [])

    def play(self, key: str, count: int, move: Move | None) -> dict[str, Any]:
        """Play up to `count` rounds, or the one round in which the viewer throws `move`."""
        if key not in self._matches:
            raise InputError("this match was closed to make room for newer ones; start another")
        self._matches.move_to_end(key)
        match, rounds = self._matches[key], []
        deadline = time.monotonic() + SECONDS_A_REQUEST
        for _ in range(count if move is None else 1):
            if moves := match.play_round(move):
                lead = match.state.my_score - match.state.their_score
                rounds.append(
                    {"moves": match.rules.game.spell_moves(moves), "outcome": match.state.last_outcome, "lead": lead}
                )
            if match.state.over or time.monotonic() > deadline:
                break
        return self._report(key, rounds)

    def end(self, key: str) -> None:
        if match := self._matches.pop(key, None):
            match.close()

    def close(self) -> None:
        for key in list(self._matches):
            self.end(key)
        for entrant in self.menu.named:
            entrant.close()

    def _make_room(self, entrants: list[Entrant]) -> None:
        for key, match in list(self._matches.items()):
            if any(entrant.exclusive and entrant in match.entrants for entrant in entrants):
                self.end(key)
        if len(self._matches) >= MOST_MATCHES:
            self.end(next(iter(self._matches)))

    def _report(self, key: str, rounds: list[dict[str, Any]]) -> dict[str, Any]:
        match = self._matches[key]
        state = match.state
        return {
            "key": key,
            "players": match.names,
            "rules": asdict(match.rules),
            "seed": match.seed,
            "played": state.played,
            "rounds": rounds,
            "score": [state.my_score, state.their_score],
            "wins": [state.my_wins, state.their_wins],
            "pot": state.pot,
            "sticks": [state.my_sticks, state.their_sticks],
            "legal_moves": match.rules.game.spell_moves(match.legal_moves),
            "forecasts": [forecast and asdict(forecast) for forecast in match.forecasts],
            "faults": match.faults,
            "verdict": match.verdict,
        }
