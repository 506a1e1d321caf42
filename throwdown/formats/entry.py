"""Bot files as entrants."""

import contextlib
import copy
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from throwdown.formats.contests.python import PythonFormat
from throwdown.formats.entry_files import EntryFiles
from throwdown.formats.format import Format, Launch
from throwdown.formats.in_process import InProcessPlayer
from throwdown.formats.isolation.process import SupervisedProcess
from throwdown.formats.isolation.proxy import Proxy
from throwdown.formats.options import LoadOptions
from throwdown.game.entrant import Absent, Entrant
from throwdown.game.player import Forfeit, Player
from throwdown.game.rules import Rules

# By fingerprint rather than in the entrant, which a worker may unpickle anew for every match.
_launches: dict[tuple[str, Path], Launch | Forfeit] = {}


class FileEntrant(Entrant):
    def __init__(
        self, name: str, author: str, contest: Format, entry_files: EntryFiles, class_name: str, options: LoadOptions
    ) -> None:
        self.name, self.author, self.format = name, author, contest.name
        self.contest, self.entry_files, self.class_name, self.options = contest, entry_files, class_name, options
        self.path = entry_files.originals[0]
        self._fingerprint = f"{contest.name}:{class_name}:{entry_files.digest()}"

    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        direct = self.options.in_process and isinstance(self.contest, PythonFormat)
        with ExitStack() as stack:
            try:
                player = self._in_process(stack) if direct else self._isolated(stack)
            except Forfeit as reason:
                player = Absent(str(reason))
            except OSError as error:
                player = Absent(f"it could not be started: {error}")
            yield player

    def check_rules(self, rules: Rules) -> None:
        if not self.contest.plays_any_game:
            rules.require_classic_moves(f'"{self.name}" is in the {self.format} format, which')

    def fingerprint(self) -> str:
        # Forfeits for want of a runtime are played again once it is installed.
        return self._fingerprint + self.contest.missing_runtime(self.entry_files.main)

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
        process = SupervisedProcess(
            self.entry_files,
            self._launch(),
            self.options.memory_mb,
            format=self.format,
            language=self.contest.language,
            class_name=self.class_name,
        )
        stack.callback(process.close)
        return Proxy(process, self.contest, self.options)

    def _launch(self) -> Launch:
        key = self._fingerprint, self.path
        if key not in _launches:
            if missing := self.contest.missing_runtime(self.entry_files.main):
                raise Forfeit(missing)
            try:
                _launches[key] = self.contest.prepare(self.entry_files, self.class_name)
            except Forfeit as failure:
                _launches[key] = failure
        if isinstance(launch := _launches[key], Forfeit):
            raise Forfeit(str(launch))
        return launch


class BrokenEntrant(Entrant):
    """A file that was meant as an entry but cannot be one. It forfeits every match."""

    def __init__(self, path: Path, reason: str, format: str = "unknown") -> None:
        self.name, self.path, self.reason, self.format = path.stem, path, reason, format

    def player(self) -> AbstractContextManager[Player]:
        return contextlib.nullcontext(Absent(self.reason))

    def fingerprint(self) -> str:
        return f"broken:{self.reason}"
