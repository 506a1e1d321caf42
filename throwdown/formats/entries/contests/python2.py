"""What the contests whose referees ran Python 2 share."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from throwdown.formats.entries.entry_files import EntryFiles, is_library, python_imports
from throwdown.formats.entries.format import HOSTS, Format, Launch
from throwdown.formats.entries.interpreters import OWN_PYTHON
from throwdown.formats.entries.source import Source

_PROBE_SECONDS = 20
_CAN_LOAD = "import imp, sys; compile(sys.stdin.read() + '\\n', '', 'exec'); map(imp.find_module, sys.argv[1:])"


class Python2Format(Format):
    language = "python"
    has_details = True

    def caveat(self) -> str:
        return without_python2(self.name)

    def interpreter(self, main: str) -> str:
        return "Python 2" if find_python2() else OWN_PYTHON

    def prepare(self, entry_files: EntryFiles, class_name: str) -> Launch:
        script = ("-B", "-u", str(HOSTS / "python2.py"), self.name, Path(entry_files.main).name)
        python2 = find_python2()
        # With -E, Python 2 ignores a PYTHONPATH that was meant for Python 3.
        return Launch((python2, "-E", *script) if python2 else (sys.executable, *script))


def without_python2(format_name: str) -> str:
    """The caveat, if this machine has none."""
    if find_python2():
        return ""
    return (
        f"there is no working python2 on PATH, so {format_name} entries run on Python 3, where some fail and "
        "others play differently; install Python 2.7 (conda-forge has it)"
    )


def suits_python2(source: Source) -> bool:
    """Whether this machine's Python 2 can parse a file, and has the libraries that it imports. It is not run."""
    if not (python2 := find_python2()):
        return False
    libraries = filter(is_library, {module.partition(".")[0] for module in python_imports(source)})
    probe = [python2, "-E", "-c", _CAN_LOAD, *libraries]
    try:
        subprocess.run(
            probe, input=source.text.encode(), capture_output=True, timeout=_PROBE_SECONDS, check=True, cwd=os.sep
        )
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def find_python2() -> str | None:
    return _working_python2(os.environ.get("PATH", ""))


@functools.cache
def _working_python2(search_path: str) -> str | None:
    """Each candidate is tried, because pyenv leaves shims of this name that only print an error."""
    for folder in search_path.split(os.pathsep):
        if not (candidate := shutil.which("python2", path=folder) or shutil.which("python2.7", path=folder)):
            continue
        probe = [candidate, "-E", "-c", "import sys; print sys.executable"]
        try:
            answer = subprocess.run(
                probe, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PROBE_SECONDS, check=True
            )
        except (OSError, subprocess.SubprocessError):
            continue
        return os.fsdecode(answer.stdout.strip())
    return None
