"""Reading a Python file with the files beside it that it imports, and running them from that text."""

import ast
import importlib.abc
import importlib.machinery
import logging
import os
import sys
import types
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from throwdown.support.files import read_text
from throwdown.support.own_modules import is_own_module

MAX_SOURCE_BYTES = 1_000_000

Sources = dict[str, str]
"""Each file's text, by its path from the folder that their imports start in."""


def read_with_imports(folder: Path, first: str, copies: Path | None = None) -> Sources:
    """A file, and all that it imports from the folder. What has gone from there is taken from `copies`."""
    folders = [folder, copies] if copies else [folder]
    if copies and not os.path.isfile(folder / first) and os.path.isfile(copies / first):  # noqa: PTH113
        logging.getLogger("throwdown").info(f"There is no {folder / first}, so its copy in {copies} is used.")
        folders = [copies]
    sources = {first: read_text(folders[0] / first, MAX_SOURCE_BYTES)}
    unread = [*_module_files(PurePosixPath(first).parts[:-1]), *_imported_files(first, sources[first])]
    while unread:
        name = unread.pop()
        if name not in sources and (found := [each / name for each in folders if (each / name).is_file()]):
            sources[name] = read_text(found[0], MAX_SOURCE_BYTES)
            unread += _imported_files(name, sources[name])
    return sources


def read_module(name: str, copies: Path | None = None) -> Sources:
    """The same for a module of the user's own on Python's path. An installed one gives nothing. None is imported."""
    parts = name.split(".")
    if not all(part.isidentifier() for part in parts):
        return {}
    for folder in (*map(Path, sys.path), *([copies] if copies else [])):
        for file in list(_module_files(parts))[-2:]:
            if os.path.isfile(path := folder.absolute() / file):  # noqa: PTH113
                return read_with_imports(folder, file, copies) if is_own_module(name, str(path)) else {}
    return {}


def run_file(file: Path, sources: Sources) -> types.ModuleType:
    """The module that `file` makes. As for a script, the files beside it can be imported."""
    _IMPORTER.serve(file.absolute().parent, sources)
    module = sys.modules[f"throwdown_user_{file.stem}"] = types.ModuleType(f"throwdown_user_{file.stem}")
    module.__file__ = str(file)
    sys.meta_path.insert(0, _IMPORTER)
    sys.path.insert(0, folder := str(_IMPORTER.folder))
    try:
        exec(compile(sources[file.name], file, "exec"), vars(module))
    finally:
        sys.path.remove(folder)
        sys.meta_path.remove(_IMPORTER)
    return module


def import_module(name: str, sources: Sources) -> types.ModuleType:
    """As Python would, and where it finds no file, from `sources`."""
    if sources:
        _IMPORTER.serve(Path(), sources)
    return importlib.import_module(name)


def _module_files(parts: Sequence[str]) -> Iterator[str]:
    """Where a module could be, after each package that holds it."""
    for stem in ("/".join(parts[: count + 1]) for count in range(len(parts))):
        yield from (f"{stem}/__init__.py", f"{stem}.py")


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
                yield from _module_files(parts)


class _TextImporter(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Imports from the text that was read, so that what runs is what the run stores."""

    def __init__(self) -> None:
        self.folder = Path()
        self.sources: Sources = {}
        self.imported: set[str] = set()

    def serve(self, folder: Path, sources: Sources) -> None:
        """From now on, it is Python's last resort: for imports inside functions too."""
        # An earlier run's files of the same names may have had other text.
        for name in self.imported:
            sys.modules.pop(name, None)
        self.folder, self.sources, self.imported = folder, sources, set()
        if self not in sys.meta_path:
            sys.meta_path.append(self)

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
