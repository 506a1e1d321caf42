"""Which of the files around it a source file refers to."""

import importlib.util
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from throwdown.formats.entries.source import Source, language_of

IsEntry = Callable[[Path], bool]

_NEVER = {"__pycache__", "node_modules", "venv", "site-packages"}
_MOST_FOLDERS_UP = 3


def visible_names(folder: Path) -> list[str]:
    """What a folder holds, apart from dotfiles, caches and installed packages."""
    try:
        names = os.listdir(folder)  # noqa: PTH208 (much faster than making a Path of each)
    except OSError:
        return []
    return sorted(name for name in names if not name.startswith(".") and name not in _NEVER)


def python_imports(source: Source) -> set[str]:
    """Dotted names that may be modules: `from a import b` gives `a` and `a.b`."""
    modules: set[str] = set()
    statement = r"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^)]*|[^;\n]+)"
    for package, listed in source.find_all(statement):
        names = re.findall(r"(?:^|,)[\s(]*([\w.]+)", listed)
        modules.update([package, *(f"{package}.{name}" for name in names)] if package else names)
    return modules | set(source.find_all(r"""(?:import_module|__import__)\(\s*["']([\w.]+)"""))


def is_library(name: str) -> bool:
    if name in sys.stdlib_module_names or name == "throwdown":
        return True
    try:
        spec = importlib.util.find_spec(name) if name.isidentifier() else None
    except (ImportError, ValueError):
        return False
    return spec is not None and "-packages" in (spec.origin or "")


def shadows_a_library(source: Source) -> bool:
    """Whether `import NAME` means a library rather than this Python file, called NAME.py."""
    stem = source.path.stem
    return is_library(stem) or any(module.split(".")[0] == stem for module in python_imports(source))


def mentioned_paths(source: Source, home: Path, is_entry: IsEntry) -> Iterator[Path]:
    """The files and folders that `source` imports or names, beside itself or in its entry's folder, `home`."""
    strings = source.find_all(r"""["'`]([^"'`\n]+)(?=["'`])""")
    names = {part.lower() for string in strings for part in re.split(r"[/\\]+", string)}
    # As in "*.csv" or f"model{n}.npy", where the rest of the name is not known until it runs.
    suffixes = tuple(found[1] for name in names if (found := re.search(r"(?:^|[*}]|%\w+)(\.[a-z]\w{1,10})$", name)))
    modules = _imported_names(source, home)
    steps_up = max((re.split(r"[/\\]", string).count("..") for string in strings), default=0)
    here = source.path.parent
    for folder in dict.fromkeys([here, home, *here.parents[: min(steps_up, _MOST_FOLDERS_UP)]]):
        for name in visible_names(folder):
            # Includes and requires were often written on systems that ignore letter case.
            stem = name.partition(".")[0]
            imported = stem in modules or (source.language not in ("python", "c#") and stem.lower() in modules)
            if (
                name.lower() in names
                or (name.lower().endswith(suffixes) and not language_of(name))
                or (imported and _is_module(folder / name, source.language, is_entry))
            ):
                yield folder / name


def _imported_names(source: Source, home: Path) -> set[str]:
    match source.language:
        case "python":
            names: set[str] = set()
            for module in python_imports(source):
                first, *rest = module.split(".")
                names.update([first, *rest] if first in ("", home.name) else [first])
            return names
        case "c#":
            return set(source.find_all(r"\w+"))
        case _:
            lines = source.find_all(r"""\b(?:require\w*|load|include|import|from)\b[^"'`\n]{0,80}(["'`].*)""")
            return {word for line in lines for word in re.findall(r"[\w-]+", line.lower())}


def _is_module(path: Path, language: str, is_entry: IsEntry) -> bool:
    """Whether importing this path's name, in this language, is meant to reach it."""
    if path.is_dir():
        return language in ("python", "javascript") and not is_library(path.name)
    if language_of(path.name) != language:
        return (language, path.suffix) in (("javascript", ".json"), ("python", ".so"))
    if language == "python":
        if is_library(path.stem):
            return not is_entry(path)
        return not shadows_a_library(Source(path, language))
    # Compiled together, two entries would clash.
    return language not in ("c", "c#") or not is_entry(path)
