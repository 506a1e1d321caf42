"""Calling a `Player` through a real `Seat`: `player` entries and C libraries, on Throwdown's own Python."""

from throwdown.engine.seat import Seat
from throwdown.formats.entries.contests import format_named
from throwdown.formats.entries.hosts.adapter import Adapter, Unpacked, Unplayable
from throwdown.game.player import describe_fault
from throwdown.game.referee import INVALID
from throwdown.game.rules import stored_rules


class SeatAdapter(Adapter):
    def __init__(self, entry: Unpacked) -> None:
        super().__init__(entry)
        try:
            self.player = format_named(*entry.setup["format"]).load(entry)
        except Exception as error:
            raise Unplayable(describe_fault(error)) from error
        rules = stored_rules(entry.setup["stored_rules"])
        self.seat = Seat(self.player, rules, entry.opponent, entry.seed)
        self.letters, self.their_letters = rules.game.letters, rules.game.mirrored.letters

    def choose(self) -> str:
        move = self.seat.choose()
        if move >= 0:
            return self.letters[move]
        if move == INVALID:
            return f"?{self.seat.fault.removeprefix('invalid move: ')}"
        raise Unplayable(self.seat.fault)

    def hear(self, mine: str, theirs: str, scores: str) -> None:
        self.seat.tell(self.letters.index(mine), self.their_letters.index(theirs))

    def details(self) -> dict[str, str]:
        return getattr(self.player, "details", dict)()
