"""Adversaries that know more about their victim than the rules allow."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from throwdown.agents.stakes import Stakes, weigh_stakes
from throwdown.compiled.jit import kernel
from throwdown.game.entrant import Entrant
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import Player
from throwdown.game.referee import MatchState
from throwdown.game.seat import Seat
from throwdown.opponents.program import opening_states, settle_first
from throwdown.search.equilibrium import solve
from throwdown.search.stage import ValueGrid


class Cheat(Entrant):
    """Runs its own copy of the victim, with another seed, on the victim's side of the match.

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
        self.seat = Seat(self.copy, rules, self.name, self.match.seed)
        grid: Any = solve(rules)
        self.grids, self.states = grid.base, opening_states(rules, [0])
        self.stakes: Any = np.zeros(1, Stakes.dtype)
        self.gain = self.stakes["gain"][0, : rules.moves, : rules.moves]

    def choose(self) -> Move:
        _weigh(self.grids, self.states, self.stakes)
        foreseen = max(0, self.seat.choose())
        worth = (self.gain @ self.copy.mix if self.reads_mix else self.gain[:, foreseen]).tolist()
        return max(self.match.legal_moves, key=worth.__getitem__)

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        settle_first(self.states, int(you), int(them))
        self.seat.tell(them, you)


@kernel
def _weigh(grids: list[ValueGrid], states: list[MatchState], stakes: list[Stakes]) -> None:
    weigh_stakes(grids[0], states[0], stakes[0])
