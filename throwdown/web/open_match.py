"""One match that a page is showing. It is played off the server's threads, so a hung player holds up only itself."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import asdict
from typing import Any

from throwdown.board import describe_rules
from throwdown.game.moves import Move
from throwdown.support.errors import InputError
from throwdown.tournament.play.interactive import LiveMatch
from throwdown.tournament.play.verdict import reason
from throwdown.web.turns import Turns

PATIENCE_SECONDS = 1.0
"""How long a request waits for the players before it answers with who is awaited."""
# A slow bot gets fewer rounds than were asked for, so that the page keeps moving.
BATCH_SECONDS = 0.2
SILENT_SECONDS = 150
"""A page that has not asked for this long has gone. A browser may wake a hidden tab only once a minute."""

_COMPILED_FORMATS = ("zoo", "agent", "generated")


class OpenMatch:
    def __init__(self, match: LiveMatch, setup: dict[str, Any], turns: Turns, after: Sequence[Future[None]]) -> None:
        """`setup` is what the page asked for. Players run only in one of the `turns`, and load once `after` is done."""
        self.match, self._setup, self._turns = match, setup, turns
        self.heard_from: dict[str, float] = {}
        """When each page that has not left last asked about it."""
        self._pauses = 0
        """Presses of Pause and Resume, in all tabs. Unlike a flag, a count cannot be undone by a late request."""
        self._rounds: list[dict[str, Any]] = []
        self._standing = self._describe_standing()
        self._requests, self._closed = threading.Lock(), threading.Event()
        self._job = self._run(match.start, after)

    @property
    def viewers(self) -> set[str]:
        """The pages that show it."""
        return {viewer for viewer, at in self.heard_from.items() if time.monotonic() < at + SILENT_SECONDS}

    def report(self, since: int) -> dict[str, Any]:
        """How the match stands, with the rounds after the first `since`."""
        self._finish_job(PATIENCE_SECONDS)
        return self._report(since)

    def play(self, count: int, letter: str | None, since: int | None, viewer: str, pauses: int = 0) -> dict[str, Any]:
        """Play up to `count` rounds, or the one in which the person throws `letter`.

        A caller who says how many rounds it has seen may repeat the request safely: if there are more, it gets those.
        A person's round names the `viewer` that threw it. While the most `pauses` yet are odd, bots play none.
        """
        self._pauses = max(self._pauses, pauses)
        patience = None if since is None else PATIENCE_SECONDS
        move = None if letter is None else self._move(letter)
        with self._requests:
            ready = self._finish_job(patience)
            if self._pauses % 2 and move is None:
                return self._report(len(self._rounds) if since is None else since)
            if since is None or (ready and since == len(self._rounds) and not self.match.state.over):
                self.match.check_move(move)
                since = len(self._rounds)
                self._job = self._run(lambda: self._play(count if move is None else 1, move, viewer), [])
                self._finish_job(patience)
            return self._report(since)

    def close(self) -> Future[None]:
        """A player in mid-move is let go once it answers, or its time runs out."""
        self._closed.set()
        closing = self._run(self._release, [self._job])
        wait([closing], PATIENCE_SECONDS if self._job.done() else 0)
        return closing

    def _move(self, letter: str) -> Move:
        game = self.match.rules.game
        if letter not in tuple(game.letters):
            raise InputError(f'"{letter[:20]}" is not a move; use one of the letters {game.letters}')
        return game.moves[game.letters.index(letter)]

    def _run(self, work: Callable[[], None], after: Sequence[Future[None]]) -> Future[None]:
        job: Future[None] = Future()

        def run() -> None:
            wait(after)
            try:
                with self._turns.taken_by(self.match):
                    work()
            except Exception as error:
                job.set_exception(error)
            else:
                job.set_result(None)

        # An executor's thread would make Ctrl-C wait for a hung player.
        threading.Thread(target=run, daemon=True).start()
        return job

    def _finish_job(self, patience: float | None) -> bool:
        if finished := bool(wait([self._job], patience).done):
            self._job.result()
        return finished

    def _release(self) -> None:
        self.match.close()
        for entrant in self.match.entrants:
            entrant.close()

    def _play(self, count: int, move: Move | None, viewer: str) -> None:
        match, state, deadline = self.match, self.match.state, time.monotonic() + BATCH_SECONDS
        for _ in range(count):
            if self._closed.is_set():
                break
            if moves := match.play_round(move):
                thrown = {"moves": moves[0].letter + moves[1].letter, "rulings": match.rulings}
                thrown |= {} if move is None else {"viewer": viewer}
                lead = state.my_score - state.their_score
                self._rounds.append(thrown | {"outcome": state.last_outcome, "lead": lead} | self._totals())
            if state.over or time.monotonic() > deadline:
                break
        self._standing = self._describe_standing()

    def _totals(self) -> dict[str, Any]:
        state = self.match.state
        return {
            "score": [state.my_score, state.their_score],
            "wins": [state.my_wins, state.their_wins],
            "pot": state.pot,
            "sticks": [state.my_sticks, state.their_sticks],
        }

    def _describe_standing(self) -> dict[str, Any]:
        """Taken between rounds, so that a request never sees half of one."""
        match, result = self.match, self.match.result
        # With the seed, a second tab could preview the opponent's moves.
        secret = match.has_person and result is None and self._setup["seed"] is None
        return self._totals() | {
            "setup": self._setup,
            "players": match.names,
            "rules": describe_rules(match.rules),
            "seed": None if secret else match.seed,
            "played": match.state.played,
            "legal_moves": match.rules.game.spell_moves(match.legal_moves),
            "forecasts": [forecast and asdict(forecast) for forecast in match.forecasts],
            "faults": match.faults,
            "verdict": match.verdict,
            "reason": reason(match.rules, result) if result else "",
            "result": result and result.to_json(),
        }

    def _report(self, since: int) -> dict[str, Any]:
        awaited: dict[str, Any] | None = None
        if not self._job.done() and (holder := self._turns.holder) and holder is not self.match:
            awaited = {"side": self.match.awaited, "to": "yield", "name": holder.names[holder.awaited]}
        elif not self._job.done():
            side, starting = self.match.awaited, not self._rounds
            compiling = starting and self.match.entrants[side].format in _COMPILED_FORMATS
            awaited = {"side": side, "to": "compile" if compiling else "start" if starting else "move"}
        standing = self._standing
        return standing | {
            "rounds": self._rounds[since : standing["played"]],
            "awaited": awaited,
            "pauses": self._pauses,
        }
