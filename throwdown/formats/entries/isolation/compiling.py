"""Running a compiler on an entry, under the same watch as the entry itself."""

from contextlib import closing

from throwdown.formats.entries.entry_files import EntryFiles
from throwdown.formats.entries.format import Launch
from throwdown.formats.entries.isolation.process import SupervisedProcess
from throwdown.game.player import Forfeit

COMPILE_SECONDS = 120
COMPILE_MEMORY_MB = 2048


def compile_first(
    entry_files: EntryFiles, commands: list[tuple[str, ...]], extra_files: dict[str, bytes], product: str
) -> bytes:
    """The file named `product`, from the first command that succeeds. If none does, the first's errors."""
    complaints = []
    for command in commands:
        launch = Launch(command, {"LC_ALL": "C"}, extra_files)
        with closing(SupervisedProcess(entry_files, launch, COMPILE_MEMORY_MB)) as compiler:
            ending = compiler.stop(patience=COMPILE_SECONDS)
            if ending.status == 0:
                return (compiler.folder / product).read_bytes()
            compiler.require_sound_machine(ending.explain(""))
            if ending.status is None:
                raise Forfeit(f"its compiler {ending.trouble or f'took more than {COMPILE_SECONDS} s'}")
            complaints.append(compiler.without_scratch(ending.output.strip()))
    errors = [line for line in complaints[0].splitlines() if "error" in line or "undefined" in line]
    raise Forfeit(f"it does not compile: {''.join(errors[:1])}\n{complaints[0]}")
