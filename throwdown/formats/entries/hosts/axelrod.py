"""Calling a strategy of the Axelrod library as its own referee does."""

from __future__ import annotations

import math
import re
import sys
import warnings
from typing import Any

from throwdown.formats.entries.hosts.adapter import Adapter, Unpacked, Unplayable, invalid
from throwdown.formats.entries.hosts.modules import run_module
from throwdown.game.moves import cooperative_move


class StrategyInMatch:
    """An `axelrod.Player` in one match, with the game's move numbers in place of its C and D."""

    def __init__(self, strategy: Any, rules: dict[str, Any], seed: int, opponent: str = "") -> None:
        """`rules` is what `Rules.opening` gives, and `opponent` a player's name."""
        import axelrod

        payoffs = rules["payoffs"]
        c = cooperative_move(payoffs)
        d = 1 - c
        self.actions = (axelrod.Action.D, axelrod.Action.C) if c else (axelrod.Action.C, axelrod.Action.D)
        # All that a strategy may read of its opponent is the history and the name.
        self.strategy, self.opponent = strategy, axelrod.Player()
        self.opponent.name = _shown_name(opponent, strategy)
        strategy.reset()
        # Its zero-determinant strategies divide by differences of payoffs, which other games may make zero.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            strategy.set_match_attributes(
                length=math.inf if rules["end_chance"] or rules["min_rounds"] else rules["rounds"],
                game=axelrod.Game(r=payoffs[c][c], s=payoffs[c][d], t=payoffs[d][c], p=payoffs[d][d]),
                # Its noise flips a move. Ours draws a move anew, which may be the same.
                noise=rules["noise"] / 2,
            )
        strategy.set_seed(seed % 2**32)

    def choose(self) -> int | str:
        """A move, or `invalid(answer)`."""
        action = self.strategy.strategy(self.opponent)
        return self.actions.index(action) if action in self.actions else invalid(action)

    def hear(self, mine: int, theirs: int) -> None:
        self.strategy.update_history(self.actions[mine], self.actions[theirs])
        self.opponent.update_history(self.actions[theirs], self.actions[mine])


def _shown_name(opponent: str, strategy: Any) -> str:
    """Here a strategy goes by its class. Its `name` is known if that is the library's, or beside this one's."""
    import axelrod

    neighbours = vars(sys.modules.get(type(strategy).__module__, axelrod))
    classes = {**vars(axelrod), **neighbours, type(strategy).__name__: type(strategy)}
    found = (classes.get(word) for word in re.findall(r"\w+", opponent))
    strategies: list[Any] = [each for each in found if isinstance(each, type) and issubclass(each, axelrod.Player)]
    return strategies[0].name if strategies else opponent


class AxelrodAdapter(Adapter):
    def __init__(self, entry: Unpacked) -> None:
        import axelrod

        super().__init__(entry)
        found: Any = run_module(entry).get(entry.class_name)
        if not (isinstance(found, type) and issubclass(found, axelrod.Player)):
            raise Unplayable(f"{entry.class_name} is not a subclass of axelrod.Player")
        self.letters = entry.setup["game"]["letters"]
        self.playing = StrategyInMatch(found(), entry.setup["opening"], entry.seed, entry.opponent)

    def choose(self) -> str:
        move = self.playing.choose()
        return move if isinstance(move, str) else self.letters[move]

    def hear(self, mine: str, theirs: str, scores: str) -> None:
        self.playing.hear(self.letters.index(mine), self.letters.index(theirs))
