"""About.com's format in C#: a class with `public static char GetMove(String Moves)`, run with Mono."""

import re
from dataclasses import replace

from throwdown.formats.entries.entry_files import EntryFiles
from throwdown.formats.entries.format import HOSTS, Format, Launch, Likeness, needs
from throwdown.formats.entries.interpreters import program_version
from throwdown.formats.entries.isolation.compiling import compile_first
from throwdown.formats.entries.source import Source

_PROGRAM = "throwdown-entry.exe"
# Otherwise Mono leaves a file in /dev/shm each time that it is stopped.
_ENVIRONMENT = {"MONO_DISABLE_SHARED_AREA": "1"}
# .NET has no global generator to seed, so those that would be seeded by the clock get the seat's seed.
_UNSEEDED = re.compile(
    r"(\bnew\s+(?:System\.)?Random\s*\()\s*"
    r"(?:(?:\(int\)\s*)?(?:System\.)?(?:DateTime\.\w+\.\w+|Environment\.TickCount)\s*)?\)"
)


class CSharpFormat(Format):
    name = "c"
    language = "c#"
    home_rules = "hundred"
    plays = "GetMove"
    has_details = True

    def likeness(self, source: Source) -> Likeness:
        defined = source.has(r"\b[cC]har\s+GetMove\s*\([^()]*\)\s*(?:\{|=>)")
        return Likeness.CERTAIN if defined else Likeness.NONE

    def missing_runtime(self, main: str) -> str:
        return needs("mcs", "mono-mcs") or needs("mono", "mono-mcs")

    def interpreter(self, main: str) -> str:
        return program_version("mono")

    def prepare(self, entry_files: EntryFiles, class_name: str) -> Launch:
        sources = [source for source in entry_files.sources() if source.language == self.language]
        seeded = {
            str(source.path): _UNSEEDED.sub(r"\1global::ThrowdownHost.NextSeed())", source.text).encode()
            for source in sources
        }
        command = (
            *f"mcs -unsafe -warn:0 -codepage:utf8 -r:System.Numerics -main:ThrowdownHost -out:{_PROGRAM}".split(),
            str(HOSTS / "ThrowdownHost.cs"),
            *(entry_files.seen_from_main(source.path) for source in sources),
        )
        program = compile_first(replace(entry_files, files={**entry_files.files, **seeded}), [command], {}, _PROGRAM)
        return Launch(("mono", _PROGRAM), _ENVIRONMENT, {_PROGRAM: program})
