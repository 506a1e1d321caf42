"""Bot files as entrants."""

import contextlib
import copy
import re
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from throwdown.engine.seat import RefereeError
from throwdown.formats.entries.contests.python import PythonFormat, needs_throwdown
from throwdown.formats.entries.entry_files import MAX_BYTES, EntryFiles
from throwdown.formats.entries.format import Format, Launch, cannot_run, declared_moves
from throwdown.formats.entries.in_process import InProcessPlayer
from throwdown.formats.entries.isolation.process import SupervisedProcess
from throwdown.formats.entries.isolation.proxy import Proxy
from throwdown.formats.entries.options import LoadOptions
from throwdown.game.entrant import Absent, Entrant
from throwdown.game.payoffs import CLASSIC, DYNAMITE
from throwdown.game.player import Forfeit, Player
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, option
from throwdown.support.files import read_bytes

_DECLARED_MOVES = re.compile(rb"Throwdown moves: ([^;\0\n]{1,2000});")

# By fingerprint rather than in the entrant, which a worker may unpickle anew for every match.
_launches: dict[tuple[str, str, Path], Launch | Forfeit] = {}


class FileEntrant(Entrant):
    trained_against = None

    def __init__(
        self, name: str, author: str, contest: Format, entry_files: EntryFiles, class_name: str, options: LoadOptions
    ) -> None:
        self.name, self.author, self.format = name, author, contest.name
        self.contest, self.entry_files, self.class_name, self.options = contest, entry_files, class_name, options
        self.path = entry_files.originals[0]
        is_python = isinstance(contest, PythonFormat)
        self.in_process = options.in_process and is_python
        self.timed = not self.in_process
        """Whether it has time limits, so that a tournament can give up on it."""
        self.python = options.other_python if is_python and not needs_throwdown(entry_files) else None
        self.interpreter = self.python.version if self.python else contest.interpreter(entry_files.main)
        """What runs it. Stored results count only while this stays the same."""
        self.declared_moves = _declared_moves(entry_files)
        """The game that it says it knows, whatever its format's own."""
        self._missing_runtime = contest.missing_runtime(entry_files.main)
        self._fingerprint = f"{contest.name}:{class_name}:{entry_files.digest()}"
        if self.python:
            self._fingerprint += f":{self.python.digest}"
        self._caveat = contest.caveat()

    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        with ExitStack() as stack:
            try:
                player = self._in_process(stack) if self.in_process else self._isolated(stack)
            except Forfeit as reason:
                player = Absent(str(reason))
            except OSError as error:
                raise RefereeError(cannot_run(self.path, str(error))) from error
            yield player

    def check_rules(self, rules: Rules) -> None:
        is_declared = all(self.declared_moves == declared_moves(each) for each in rules.seatings)
        if not is_declared and self.declared_moves not in ((), CLASSIC.names, DYNAMITE.names):
            moves = ", ".join(self.declared_moves)[:200]
            raise InputError(
                f'"{self.name}" plays the moves {moves}; name that game, and any seat, with {option("rules")}'
            )
        if not is_declared:
            self.contest.check_rules(self.name, rules)

    def fingerprint(self) -> str:
        # Forfeits for want of a runtime are played again once it is installed.
        return self._fingerprint + self._missing_runtime

    def portable(self) -> Entrant:
        twin = copy.copy(self)
        twin.entry_files = self.entry_files.portable()
        return twin

    def _in_process(self, stack: ExitStack) -> Player:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="throwdown-", ignore_cleanup_errors=True))
        uses_random = any(
            isinstance(content, bytes) and b"rand" in content for content in self.entry_files.files.values()
        )
        main = self.entry_files.unpack(Path(scratch))
        return InProcessPlayer(self.contest, main, self.path, self.class_name, uses_random)

    def _isolated(self, stack: ExitStack) -> Player:
        launch = self._launch()
        process = SupervisedProcess(self.entry_files, launch, self.options.memory_mb, class_name=self.class_name)
        stack.callback(process.close)
        return Proxy(process, self.contest, self.options, self.declared_moves, self.python)

    def _launch(self) -> Launch:
        if self._missing_runtime:
            raise Forfeit(self._missing_runtime)
        key = self._fingerprint, self.interpreter, self.path
        if key not in _launches:
            self._require_same_runtime()
            try:
                _launches[key] = self.contest.prepare(self.entry_files, self.class_name)
            except Forfeit as failure:
                _launches[key] = failure
        if isinstance(launch := _launches[key], Forfeit):
            raise Forfeit(str(launch))
        return self.contest.under(self.python, launch) if self.python else launch

    def _require_same_runtime(self) -> None:
        """A node of a cluster may lack what the machine that loaded the entry has."""
        if missing := self.contest.missing_runtime(self.entry_files.main):
            raise RefereeError(cannot_run(self.path, missing))
        if self.contest.caveat() != self._caveat:
            raise RefereeError(cannot_run(self.path, f"every machine must run it on {self.interpreter}"))


def _declared_moves(entry_files: EntryFiles) -> tuple[str, ...]:
    content = entry_files.files[entry_files.main]
    found = _DECLARED_MOVES.search(content if isinstance(content, bytes) else read_bytes(content, MAX_BYTES))
    return tuple(name.strip() for name in found[1].decode(errors="replace").split(",")) if found else ()


class BrokenEntrant(Entrant):
    """A file that was meant as an entry but cannot be one. It forfeits every match."""

    def __init__(self, path: Path, reason: str, format: str = "unknown") -> None:
        self.name, self.path, self.reason, self.format = path.stem, path, reason, format

    def player(self) -> AbstractContextManager[Player]:
        return contextlib.nullcontext(Absent(self.reason))

    def fingerprint(self) -> str:
        return f"broken:{self.reason}"
