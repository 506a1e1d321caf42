"""rpscontest.com's format: a Python 2 script, run whole each round, that reads `input` and sets `output`."""

import re

from throwdown.formats.entries.contests.python2 import Python2Format
from throwdown.formats.entries.format import Likeness
from throwdown.formats.entries.source import Source

_FUNCTION = re.compile(r"^([ \t]*)def\b.*(?:\n(?:\1[ \t)\]}].*|[ \t]*)$)*+", re.MULTILINE)
_SETS_OUTPUT = re.compile(r"(?:^|[:;=])[ \t(]*(?:\w+[ \t]*,[ \t]*)*output\b[\w \t,)]*=(?!=)", re.MULTILINE)
_SETS_INPUT = re.compile(r"^[ \t]*input[ \t]*=(?!=)|\bfor\b[\w \t,()]*\binput\b(?=[\w \t,()]*\bin\b)", re.MULTILINE)
_READS_INPUT = re.compile(r"""(?<![.\w"'])input\b(?!\s*\(|\s*=[^=])""")


class RpsContestFormat(Python2Format):
    name = "rpscontest"
    plays = "the whole script"

    def likeness(self, source: Source) -> Likeness:
        script = _FUNCTION.sub("", source.code)
        if not (_SETS_OUTPUT.search(script) or source.has(r"\bglobal\b.*\boutput\b")):
            return Likeness.NONE
        # One that has been adapted to another contest must first set `input` itself.
        read, written = _READS_INPUT.search(script), _SETS_INPUT.search(script)
        if read and not (written and written.start() < read.start()):
            return Likeness.CERTAIN
        return Likeness.LIKELY if source.has(r"""["'][RPS]+["']""") else Likeness.POSSIBLE
