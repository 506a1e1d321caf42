"""A trusted Python entry in the referee's own process: fast, and within reach of a debugger."""

import errno
import os
import random
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

import numpy as np

from throwdown.engine.seat import RefereeError
from throwdown.formats.entries.advice import advice_for
from throwdown.formats.entries.format import SEAT_ADAPTER, Format, cannot_run
from throwdown.formats.entries.hosts.adapter import Unpacked, Unplayable
from throwdown.formats.entries.hosts.modules import PACKAGE
from throwdown.formats.entries.hosts.python import adapter_named
from throwdown.formats.entries.hosts.seeding import seed_generators
from throwdown.formats.entries.protocol import Letters, match_setup
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import Forfeit, Player, describe_fault

_MACHINE_LIMITS = (errno.EFBIG, errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE)


class _AdaptedPlayer(Player):
    """An entry of another contest, called as its host would call it."""

    def __init__(self, format: Format, entry: Unpacked) -> None:
        self.format, self.adapter = format, adapter_named(format.adapter)(entry)

    def start(self) -> None:
        self.letters = Letters(self.format, self.match.rules)

    def choose(self) -> Move:
        return self.letters.read(self.adapter.choose())

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        letters = self.letters.spell(you, them)
        self.adapter.hear(letters[0], letters[1], "")


class InProcessPlayer(Player):
    """Around each call it swaps in the entry's own folder, helper modules and global generators."""

    _generators_owner: ClassVar["InProcessPlayer | None"] = None

    def __init__(self, format: Format, main: Path, original: Path, class_name: str, uses_random: bool) -> None:
        self.format, self.main, self.original = format, main, original
        self.class_name, self.uses_random = class_name, uses_random
        self.folder, self.scratch = str(main.parent), str(main.parents[1])
        self.search_path = [self.folder, *sys.path, self.scratch]
        self.plays = ""
        self.modules: dict[str, ModuleType] = {}
        self.generator_states: tuple[Any, Any] | None = None

    def start(self) -> None:
        self._call(self._load)

    def choose(self) -> Move:
        return self._call(self.player.choose)

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        if self.format.hears_results:
            self._call(self.player.result, you, them, outcome)
        else:
            self.player.result(you, them, outcome)

    def details(self) -> dict[str, str]:
        return self.player.adapter.details() if isinstance(self.player, _AdaptedPlayer) else {}

    def _load(self) -> None:
        match, setup = self.match, match_setup(self.match, self.format)
        if self.uses_random:
            seed_generators(setup["global_seed"])
        entry = Unpacked(self.main, str(self.original), self.class_name, match.seed, match.opponent, setup)
        if self.format.adapter == SEAT_ADAPTER:
            self.player = self.format.load(entry)
        else:
            self.player = _AdaptedPlayer(self.format, entry)
            self.plays = self.player.adapter.plays
        self.player.match = self.match
        self.player.start()

    def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if self.uses_random and InProcessPlayer._generators_owner is not self:
            self._take_generators()
        folder, stdout, search_path = os.getcwd(), sys.stdout, sys.path  # noqa: PTH109 (runs every move)
        os.chdir(self.folder)
        # Standard output is for results.
        sys.stdout, sys.path = sys.stderr, self.search_path
        sys.modules.update(self.modules)
        module_count = len(sys.modules)
        try:
            return function(*arguments)
        except Unplayable as reason:
            raise Forfeit(str(reason)) from reason
        except Exception as error:
            # The entry is trusted, and shares these limits with the referee.
            if isinstance(error, OSError) and error.errno in _MACHINE_LIMITS:
                raise RefereeError(cannot_run(self.original, str(error))) from error
            if advice := advice_for(f"{type(error).__name__}: {error}"):
                raise Forfeit(describe_fault(error) + advice) from error
            raise
        finally:
            if len(sys.modules) != module_count:
                self.modules = {name: each for name, each in list(sys.modules.items()) if self._owns(name, each)}
            for name in self.modules:
                sys.modules.pop(name, None)
            sys.stdout, sys.path = stdout, search_path
            os.chdir(folder)

    def _owns(self, name: str, module: ModuleType) -> bool:
        spec = getattr(module, "__dict__", {}).get("__spec__")
        places = [spec.origin] if spec and spec.origin else getattr(spec, "submodule_search_locations", None)
        return name.startswith(PACKAGE) or any(str(place).startswith(self.scratch) for place in places or ())

    def _take_generators(self) -> None:
        if owner := InProcessPlayer._generators_owner:
            owner.generator_states = random.getstate(), np.random.get_state()
        if self.generator_states:
            random.setstate(self.generator_states[0])
            np.random.set_state(self.generator_states[1])
        InProcessPlayer._generators_owner = self
