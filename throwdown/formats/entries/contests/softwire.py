"""Softwire's Dynamite format: a bot is shown every round so far, and answers one of `R P S D W`."""

import os
from pathlib import Path

from throwdown.formats.entries.contests.python import PythonFormat
from throwdown.formats.entries.entry_files import EntryFiles
from throwdown.formats.entries.format import HOSTS, Format, Launch, Likeness, needs
from throwdown.formats.entries.interpreters import program_version
from throwdown.formats.entries.source import Source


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

    def interpreter(self, main: str) -> str:
        return f"Node.js {program_version('node')}"

    def prepare(self, entry_files: EntryFiles, class_name: str) -> Launch:
        packages = [str(folder / "node_modules") for folder in entry_files.originals[0].parents]
        return Launch(
            ("node", str(HOSTS / "softwire.cjs"), Path(entry_files.main).name),
            {"NODE_PATH": os.pathsep.join([*packages, os.environ.get("NODE_PATH", "")])},
        )


class SoftwirePythonFormat(SoftwireFormat, PythonFormat):
    adapter = "softwire.SoftwireAdapter"

    def likeness(self, source: Source) -> Likeness:
        if not source.has(r"\bdef[ \t]+make_move\b"):
            return Likeness.NONE
        return Likeness.CERTAIN if source.has(r"""["'](?:rounds|p1|p2)["']""") else Likeness.LIKELY
