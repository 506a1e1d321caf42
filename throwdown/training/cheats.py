"""Adversaries that know more about their victim than the rules allow."""

import contextlib
from collections.abc import Iterator
from typing import Any

from throwdown.agents.stakes import Stakes, weigh_stakes
from throwdown.game.entrant import Entrant
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import Player
from throwdown.game.referee import MatchState
from throwdown.game.seat import Seat
from throwdown.opponents.program import settle
from throwdown.search.equilibrium import solve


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
        self.state, self.stakes, self.grid = MatchState.new(**rules.opening()), Stakes.new(), solve(rules)
        self.gain = self.stakes.gain[: rules.moves, : rules.moves]

    def choose(self) -> Move:
        weigh_stakes(self.grid, self.state, self.stakes)
        foreseen = max(0, self.seat.choose())
        worth = (self.gain @ self.copy.mix if self.reads_mix else self.gain[:, foreseen]).tolist()
        return max(self.match.legal_moves, key=worth.__getitem__)

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        settle(self.state, int(you), int(them))
        self.seat.tell(them, you)
