"""Calling a Softwire entry in Python."""

from __future__ import annotations

import inspect
from typing import Any

from throwdown.formats.entries.hosts.adapter import Adapter, Unpacked, Unplayable, letter_among
from throwdown.formats.entries.hosts.modules import run_module


class SoftwireAdapter(Adapter):
    def __init__(self, entry: Unpacked) -> None:
        super().__init__(entry)
        names, self.letters = run_module(entry), entry.letters("RPSDW")
        classes = {name: each for name, each in names.items() if isinstance(each, type)}
        bots = [name for name, each in classes.items() if hasattr(each, "make_move") and _can_be_made(each)]
        # Softwire's runner takes the class whose name sorts first, and a bare function only if there is none.
        at_home = min(classes, default="make_move")

        def fitness(name: str) -> tuple[bool, ...]:
            """A bot's strategies often have a `make_move` too."""
            return name == at_home, classes[name].__module__ == names["__name__"], "bot" in name.lower()

        # One game state lasts the match, and entries keep it or write in it.
        self.rounds: list[dict[str, str]] = []
        self.argument: Any = {"rounds": self.rounds}
        if at_home in bots or (bots and not callable(names.get("make_move"))):
            self.plays = max(reversed(bots), key=fitness)
            self.make_move = classes[self.plays]().make_move
        elif callable(names.get("make_move")):
            self.plays, self.make_move = "make_move", names["make_move"]
            self.argument = self.rounds if _takes_list(self.make_move) else self.argument
        else:
            raise Unplayable("it defines no make_move, or only in classes that need arguments")
        if self.plays != at_home:
            self.warnings["class"] = f"Softwire's runner would take the class {at_home}, whose name sorts first"

    def choose(self) -> str:
        return letter_among(self.letters, self.make_move(self.argument))

    def hear(self, mine: str, theirs: str, scores: str) -> None:
        rounds = self.rounds if self.argument is self.rounds else self.argument["rounds"]
        rounds.append({"p1": mine, "p2": theirs})


def _takes_list(make_move: Any) -> bool:
    """Whether a bare function wants the rounds themselves, rather than the game state that holds them."""
    parameter = next(iter(inspect.signature(make_move).parameters), "").lower()
    looks_up_rounds = inspect.isfunction(make_move) and "rounds" in make_move.__code__.co_consts
    return parameter == "rounds" or not (looks_up_rounds or "state" in parameter)


def _can_be_made(bot: type) -> bool:
    try:
        inspect.signature(bot).bind()
    except (TypeError, ValueError):
        return False
    return not inspect.isabstract(bot)
