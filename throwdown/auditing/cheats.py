"""Adversaries that know more about their victim than the rules allow."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from throwdown.agents.guard.stage_game import StageGame, fill_stage_game
from throwdown.agents.strategy import grids_of
from throwdown.compiled.jit import kernel
from throwdown.engine.program import opening_states, settle_first
from throwdown.engine.seat import Seat
from throwdown.game.entrant import Entrant
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import Player
from throwdown.game.referee import MatchState
from throwdown.search.stage import ValueGrid


class Cheat(Entrant):
    """An adversary that runs its own copy of the victim, with another seed, on the victim's side of the match.

    The clone answers the copy's move. The reader, for agents, answers the copy's mixed strategy, which is the victim's.
    """

    format = "cheat"

    def __init__(self, victim: Entrant, reads_mix: bool) -> None:
        self.victim, self.reads_mix = victim, reads_mix
        self.name = "reader" if reads_mix else "clone"

    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        with self.victim.player() as copy:
            yield _CheatPlayer(copy, self.name, self.reads_mix)

    def close(self) -> None:
        self.victim.close()


class _CheatPlayer(Player):
    def __init__(self, copy: Any, name: str, reads_mix: bool) -> None:
        self.copy, self.name, self.reads_mix = copy, name, reads_mix

    def start(self) -> None:
        rules = self.match.rules
        self.seat = Seat(self.copy, rules.mirrored, self.name, self.match.seed)
        self.grids, self.states = grids_of(rules), opening_states(rules, [0])
        self.stage_game: Any = np.zeros(1, StageGame.dtype)
        self.gain = self.stage_game["gain"][0, : rules.moves, : rules.mirrored.moves]

    def choose(self) -> Move:
        _fill_first(self.grids, self.states, self.stage_game)
        foreseen = max(0, self.seat.choose())
        worth = self.gain @ self.copy.mix if self.reads_mix else self.gain[:, foreseen]
        if noise := self.match.rules.noise:
            worth = (1 - noise) * worth + noise * self.gain[:, list(self.copy.match.legal_moves)].mean(axis=1)
        return max(self.match.legal_moves, key=worth.tolist().__getitem__)

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        settle_first(self.states, int(you), int(them))
        self.seat.tell(them, you)


@kernel
def _fill_first(grids: list[ValueGrid], states: list[MatchState], stage_game: list[StageGame]) -> None:
    fill_stage_game(grids[0], states[0], stage_game[0])
