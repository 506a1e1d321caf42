"""Softwire's Dynamite format: a bot is shown every round so far, and answers one of `R P S D W`."""

import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from throwdown.formats.contests.python import PythonFormat, run_module
from throwdown.formats.entry_files import EntryFiles
from throwdown.formats.format import HOSTS, Format, Launch, Likeness, Unpacked, move_from_letter, needs, require_allowed
from throwdown.formats.source import Source
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import Forfeit, Player


class SoftwireFormat(Format):
    name = "softwire"
    moves = 5
    home_rules = "dynamite-strict"


class SoftwireJavaScriptFormat(SoftwireFormat):
    language = "javascript"

    def likeness(self, source: Source) -> Likeness:
        exports_instance = source.has(r"\b(?:exports\s*=|export\s+default)\s*new\b")
        # Not a runner, which only calls `bot.makeMove(...)`.
        if source.has(r"(?<!\.)\bmakeMove\b|\.makeMove\s*=[^=]"):
            return Likeness.CERTAIN if exports_instance else Likeness.LIKELY
        return Likeness.LIKELY if exports_instance and source.has(r"[Bb]ot\b") else Likeness.POSSIBLE

    def missing_runtime(self, main: str) -> str:
        return needs("node", "nodejs")

    def prepare(self, entry_files: EntryFiles, class_name: str) -> Launch:
        packages = [str(folder / "node_modules") for folder in entry_files.originals[0].parents]
        return Launch(
            ("node", str(HOSTS / "softwire.cjs"), Path(entry_files.main).name),
            {"NODE_PATH": os.pathsep.join([*packages, os.environ.get("NODE_PATH", "")])},
        )


class SoftwirePythonFormat(SoftwireFormat, PythonFormat):
    def likeness(self, source: Source) -> Likeness:
        if not source.has(r"\bdef[ \t]+make_move\b"):
            return Likeness.NONE
        return Likeness.CERTAIN if source.has(r"""["'](?:rounds|p1|p2)["']""") else Likeness.LIKELY

    def load(self, entry: Unpacked) -> Player:
        names = run_module(entry)
        if callable(function := names.get("make_move")):
            return SoftwirePlayer(function, _takes_list(function))
        classes = [each for each in names.values() if isinstance(each, type) and hasattr(each, "make_move")]
        if not classes:
            raise Forfeit("it defines no make_move")

        def fitness(bot: type) -> tuple[bool, ...]:
            """A bot's strategies often have a `make_move` too."""
            return bot.__module__ == names["__name__"], _needs_no_arguments(bot), "bot" in bot.__name__.lower()

        return SoftwirePlayer(max(reversed(classes), key=fitness)().make_move, takes_list=False)


def _takes_list(make_move: Callable[..., Any]) -> bool:
    """Whether a bare function wants the rounds themselves, rather than the game state that holds them."""
    parameter = next(iter(inspect.signature(make_move).parameters), "").lower()
    looks_up_rounds = inspect.isfunction(make_move) and "rounds" in make_move.__code__.co_consts
    return parameter == "rounds" or not (looks_up_rounds or "state" in parameter)


def _needs_no_arguments(bot: type) -> bool:
    try:
        inspect.signature(bot).bind()
    except (TypeError, ValueError):
        return False
    return not inspect.isabstract(bot)


class SoftwirePlayer(Player):
    def __init__(self, make_move: Callable[[Any], object], takes_list: bool) -> None:
        self.make_move, self.takes_list = make_move, takes_list
        self.rounds: list[dict[str, str]] = []

    def choose(self) -> Move:
        rounds = self.rounds.copy()
        answer = self.make_move(rounds if self.takes_list else {"rounds": rounds})
        return require_allowed(move_from_letter(answer, moves=5), self.match.rules)

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        self.rounds.append({"p1": you.letter, "p2": them.letter})
