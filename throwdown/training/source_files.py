"""Reading a Python file with the files beside it that it imports, and running them from that text."""

import ast
import importlib.abc
import importlib.machinery
import logging
import os
import sys
import types
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from throwdown.support.files import read_text

MAX_SOURCE_BYTES = 1_000_000

Sources = dict[str, str]
"""Each file's text, by its path from the folder of the first."""


def read_with_imports(file: Path, copies: Path | None = None) -> Sources:
    """The file, and all that it imports from its folder. What has gone from there is taken from `copies`."""
    folders = [file.parent, copies] if copies else [file.parent]
    if copies and not os.path.isfile(file) and os.path.isfile(copies / file.name):  # noqa: PTH113
        logging.getLogger("throwdown").info(f"There is no {file}, so the run goes on with its copy in {copies}.")
        folders = [copies]
    sources = {file.name: read_text(folders[0] / file.name, MAX_SOURCE_BYTES)}
    unread = list(_imported_files(file.name, sources[file.name]))
    while unread:
        name = unread.pop()
        if name not in sources and (found := [folder / name for folder in folders if (folder / name).is_file()]):
            sources[name] = read_text(found[0], MAX_SOURCE_BYTES)
            unread += _imported_files(name, sources[name])
    return sources


def run_file(file: Path, sources: Sources) -> types.ModuleType:
    """The module that `file` makes. As for a script, the files beside it can be imported."""
    # An earlier run's files of the same names may have had other text.
    for name in _IMPORTER.imported:
        sys.modules.pop(name, None)
    _IMPORTER.imported.clear()
    _IMPORTER.folder, _IMPORTER.sources = file.absolute().parent, sources
    module = sys.modules[f"throwdown_user_{file.stem}"] = types.ModuleType(f"throwdown_user_{file.stem}")
    module.__file__ = str(file)
    others = [finder for finder in sys.meta_path if finder is not _IMPORTER]
    sys.meta_path[:] = [_IMPORTER, *others]
    sys.path.insert(0, folder := str(_IMPORTER.folder))
    try:
        exec(compile(sources[file.name], file, "exec"), vars(module))
    finally:
        sys.path.remove(folder)
        # From now on it serves only imports inside functions, of files that are nowhere else.
        sys.meta_path.remove(_IMPORTER)
        sys.meta_path.append(_IMPORTER)
    return module


def _imported_files(name: str, text: str) -> Iterator[str]:
    """Every path at which an import in this text could find a file."""
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError):
        return  # Running it reports the fault.
    for node in nodes:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        package: tuple[str, ...] = ()
        if isinstance(node, ast.ImportFrom):
            package = PurePosixPath(name).parts[: -node.level] + tuple(node.module.split(".") if node.module else ())
        for alias in node.names:
            parts = (*package, *alias.name.split("."))
            if parts[0] != "throwdown":
                for stem in ("/".join(parts[: count + 1]) for count in range(len(parts))):
                    yield from (f"{stem}.py", f"{stem}/__init__.py")


class _TextImporter(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Imports from the text that was read, so that what runs is what the run stores."""

    def __init__(self) -> None:
        self.folder = Path()
        self.sources: Sources = {}
        self.imported: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> importlib.machinery.ModuleSpec | None:
        stem = name.replace(".", "/")
        is_package = any(file.startswith(f"{stem}/") for file in self.sources)
        if not is_package and f"{stem}.py" not in self.sources:
            return None
        file = f"{stem}/__init__.py" if is_package else f"{stem}.py"
        spec = importlib.machinery.ModuleSpec(name, self, origin=str(self.folder / file), loader_state=file)
        spec.has_location, spec.submodule_search_locations = True, [str(self.folder / stem)] if is_package else None
        return spec

    def exec_module(self, module: types.ModuleType) -> None:
        self.imported.add(module.__name__)
        file = getattr(module.__spec__, "loader_state", "")
        exec(compile(self.sources.get(file, ""), self.folder / file, "exec"), vars(module))


_IMPORTER = _TextImporter()
