"""Compiling C and C++ that was written for Windows compilers of 2007."""

import shutil
from pathlib import Path

from throwdown.formats.entries.entry_files import EntryFiles
from throwdown.formats.entries.format import HOSTS
from throwdown.formats.entries.isolation.compiling import compile_first
from throwdown.formats.entries.source import Source

LIBRARY = "throwdown-entry.so"

# Unoptimised, since optimisers punish the mistakes that those compilers forgave.
_FLAGS = "-shared -fPIC -O0 -w -fpermissive -fcommon -fno-stack-protector -fmax-errors=3 -Dmain=entry_main"
# With -Bsymbolic, an entry's own `index` or `step` is not taken for the C library's.
_LINKING = "-lm -Wl,-Bsymbolic,--no-undefined,--wrap=time"
_STAND_INS = "throwdown-include"
_USUAL_HEADERS = "-DTHROWDOWN_USUAL_HEADERS"
_FREE_NAMES = f"{_USUAL_HEADERS} -DTHROWDOWN_FREE_NAMES"

# Tried in order. The usual headers make up for missing includes, but can clash with an entry's own names.
_C_DIALECTS = (
    f"gcc -x c -std=gnu11 -fgnu89-inline {_USUAL_HEADERS}",
    f"gcc -x c -std=c99 -fgnu89-inline {_USUAL_HEADERS}",
    f"gcc -x c -std=c99 -fgnu89-inline {_FREE_NAMES}",
    "gcc -x c -std=gnu89",
    "gcc -x c -std=c99",
)
_CPP_DIALECTS = (
    f"g++ -x c++ -std=gnu++17 {_USUAL_HEADERS}",
    f"g++ -x c++ -std=gnu++98 {_FREE_NAMES}",
    f"g++ -x c++ -std=gnu++17 {_FREE_NAMES}",
    "g++ -x c++ -std=gnu++17",
    "g++ -x c++ -std=gnu++98",
)

_WINDOWS_HEADERS = {"windows.h", "windef.h", "winbase.h", "tchar.h", "conio.h", "dos.h", "io.h", "process.h"}
_PROJECT_HEADERS = {"skeleton.h", "stdafx.h"}


def is_plain_c(name: str) -> bool:
    return name.lower().endswith(".c")


def build_library(entry_files: EntryFiles) -> bytes:
    sources = [source for source in entry_files.sources() if source.language == "c"]
    includes = {name for source in sources for name in source.find_all(r'#\s*include\s*([<"][^">\n]+)')}
    included = {Path(name[1:]).name.lower() for name in includes}
    units = [
        entry_files.seen_from_main(source.path)
        for source in sources
        if str(source.path) == entry_files.main
        or (source.path.suffix.lower().startswith(".c") and source.path.name.lower() not in included)
    ]
    dialects = _C_DIALECTS + _CPP_DIALECTS[:1] if is_plain_c(entry_files.main) else _CPP_DIALECTS
    options = [*_FLAGS.split(), "-include", str(HOSTS / "prelude.h"), "-idirafter", _STAND_INS, "-o", LIBRARY]
    commands = [
        (*dialect.split(), *options, *units, *_LINKING.split())
        for dialect in dialects
        if shutil.which(dialect.split()[0])
    ]
    stand_ins = {
        f"{_STAND_INS}/{name[1:]}": text.encode()
        for name in includes
        if not any(mark in name for mark in ("/", "..")) and (text := _stand_in(name, entry_files, sources))
    }
    return compile_first(entry_files, commands, stand_ins, LIBRARY)


def _stand_in(include: str, entry_files: EntryFiles, sources: list[Source]) -> str:
    """What to use for a header, written with its opening `<` or `"`, if the compiler cannot find it."""
    name = include[1:].lower()
    for source in sources:
        if source.path.name.lower() == name:
            return f'#include "../{entry_files.seen_from_main(source.path)}"\n'
    if name in ("iostream.h", "fstream.h", "iomanip.h"):
        return f"#include <{name[:-2]}>\nusing namespace std;\n"
    if name in _WINDOWS_HEADERS | _PROJECT_HEADERS or include.startswith('"'):
        # A project's own header mostly held a macro for exporting.
        pattern = r"^[ \t]*(?:extern \"C\"\s+)?([A-Z_\d]*(?:API|EXPORT|IMPORT|DLL)[A-Z_\d]*)\s+(?:const|char|float)\b"
        macros = {macro for source in sources for macro in source.find_all(pattern)}
        defined = {macro for source in sources for macro in source.find_all(r"#\s*define\s+(\w+)")}
        definitions = "".join(f"#define {macro}\n" for macro in sorted(macros - defined))
        return f'#include "{HOSTS / "windows.h"}"\n{definitions}'
    return f"#include <{name}>\n" if name != include[1:] else ""
