"""rpscontest.com's format: a Python 2 script, run whole each round, that reads `input` and sets `output`."""

import functools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from throwdown.formats.entries.entry_files import EntryFiles
from throwdown.formats.entries.format import HOSTS, Format, Launch, Likeness
from throwdown.formats.entries.interpreters import OWN_PYTHON
from throwdown.formats.entries.source import Source

_FUNCTION = re.compile(r"^([ \t]*)def\b.*(?:\n(?:\1[ \t)\]}].*|[ \t]*)$)*+", re.MULTILINE)
_SETS_OUTPUT = re.compile(r"(?:^|[:;=])[ \t(]*(?:\w+[ \t]*,[ \t]*)*output\b[\w \t,)]*=(?!=)", re.MULTILINE)
_SETS_INPUT = re.compile(r"^[ \t]*input[ \t]*=(?!=)|\bfor\b[\w \t,()]*\binput\b(?=[\w \t,()]*\bin\b)", re.MULTILINE)
_READS_INPUT = re.compile(r"""(?<![.\w"'])input\b(?!\s*\(|\s*=[^=])""")


class RpsContestFormat(Format):
    name = "rpscontest"
    language = "python"
    plays = "the whole script"
    has_details = True

    def likeness(self, source: Source) -> Likeness:
        script = _FUNCTION.sub("", source.code)
        if not (_SETS_OUTPUT.search(script) or source.has(r"\bglobal\b.*\boutput\b")):
            return Likeness.NONE
        # One that has been adapted to another contest must first set `input` itself.
        read, written = _READS_INPUT.search(script), _SETS_INPUT.search(script)
        if read and not (written and written.start() < read.start()):
            return Likeness.CERTAIN
        return Likeness.LIKELY if source.has(r"""["'][RPS]+["']""") else Likeness.POSSIBLE

    def caveat(self) -> str:
        if find_python2():
            return ""
        return (
            "there is no working python2 on PATH, so rpscontest entries run on Python 3, where some fail and "
            "others play differently; install Python 2.7 (conda-forge has it)"
        )

    def interpreter(self, main: str) -> str:
        return "Python 2" if find_python2() else OWN_PYTHON

    def prepare(self, entry_files: EntryFiles, class_name: str) -> Launch:
        script = ("-B", "-u", str(HOSTS / "rpscontest.py"), Path(entry_files.main).name)
        python2 = find_python2()
        # With -E, Python 2 ignores a PYTHONPATH that was meant for Python 3.
        return Launch((python2, "-E", *script) if python2 else (sys.executable, *script))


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
            answer = subprocess.run(probe, stdin=subprocess.DEVNULL, capture_output=True, timeout=20, check=True)
        except (OSError, subprocess.SubprocessError):
            continue
        return os.fsdecode(answer.stdout.strip())
    return None
