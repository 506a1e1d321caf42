"""A player as a kata bot: the one match that it is in, and the order in which requests may come."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from throwdown.engine.seat import RefereeError, Seat
from throwdown.formats.entries.format import as_classic
from throwdown.game import referee
from throwdown.game.entrant import Entrant
from throwdown.game.moves import MOVES, Move
from throwdown.game.rules import RULE_SETS, Rules
from throwdown.support.errors import InputError
from throwdown.support.seeds import derive_seed, seed_or_random

EntrantFor = Callable[[Rules], Entrant]
"""Gives the entrant for some rules, or raises `InputError` if there is none."""

_log = logging.getLogger(__name__)


class OutOfOrder(Exception):
    """A request that does not fit the state of the match."""


class PlayerFailed(Exception):
    """The served player gave no move."""


class ServedPlayer:
    def __init__(self, entrant_for: EntrantFor, seed: int | None = None) -> None:
        self.entrant_for, self.seed = entrant_for, seed
        self._resources = ExitStack()
        self._seat: Seat | None = None
        self._thrown: Move | None = None

    def rehearse(self) -> str:
        """Play a round, so that no referee has to wait while it compiles. Returns its name."""
        for rules in (RULE_SETS["classic"], RULE_SETS["dynamite"]):
            try:
                self.start("rehearsal", rules)
                self.move()
                self.hear(Move.ROCK)
            except RefereeError:
                raise
            except InputError as refusal:
                # Some play only with dynamite; whoever plays only without it is let into those matches too.
                if rules.has_dynamite:
                    # The referee gives the rules here, so advice to try others would not help.
                    reason, advice, _ = str(refusal).partition("; try ")
                    limit = "; the HTTP protocol knows only rock-paper-scissors and Dynamite" if advice else ""
                    raise InputError(reason + limit) from refusal
            except PlayerFailed as failure:
                if rules.has_dynamite:
                    raise InputError(f"it cannot play: {failure}") from None
            finally:
                self.close()
        return self._name

    def start(self, opponent: str, rules: Rules, match_label: str = "") -> None:
        """Begin a match, giving up any other. With a seed, the same arguments give the same player."""
        entrant, own_rules = self._fit(rules)
        self.close()
        seed = derive_seed(seed_or_random(self.seed), "served", opponent, match_label)
        self._seat = Seat(self._resources.enter_context(entrant.player()), own_rules, opponent, seed)
        self._name, self._state, self._three_moves = entrant.name, rules.new_state(), not own_rules.has_dynamite

    def move(self) -> Move:
        seat = self._in_play()
        if self._thrown is not None:
            raise OutOfOrder("this round's move has been given; POST /move with the opponent's move next")
        move = seat.choose()
        if move < 0:
            _log.warning("%s gave no move: %s", self._name, seat.fault)
            raise PlayerFailed(seat.fault)
        self._thrown = MOVES[move]
        return self._thrown

    def hear(self, theirs: Move) -> None:
        seat, state = self._in_play(), self._state
        if self._thrown is None:
            raise OutOfOrder("GET /move comes before POST /move in each round")
        if theirs >= state.moves:
            raise InputError(f"the rules of this match have no {theirs.name}")
        # The referee's word is taken for their move. For ours, dynamite with none left is a waterbomb.
        mine = Move.WATERBOMB if self._thrown == Move.DYNAMITE and not state.my_sticks else self._thrown
        referee.settle(state, mine, theirs)
        seat.tell(mine, as_classic(mine, theirs) if self._three_moves else theirs)
        self._thrown = None
        if state.over:
            self.close()

    def close(self) -> None:
        self._seat = self._thrown = None
        self._resources.close()

    def _in_play(self) -> Seat:
        if self._seat is None:
            raise OutOfOrder("no match is in progress; POST /start first")
        return self._seat

    def _fit(self, rules: Rules) -> tuple[Entrant, Rules]:
        """A player that knows only three moves takes a Dynamite match for a classic one."""
        try:
            return self.entrant_for(rules), rules
        except InputError as refusal:
            if not rules.has_dynamite:
                raise
            classic = replace(RULE_SETS["classic"], rounds=rules.rounds)
            try:
                entrant = self.entrant_for(classic)
            except InputError:
                raise refusal from None
            _log.warning("Playing a Dynamite match with only the classic moves, because: %s", refusal)
            return entrant, classic
