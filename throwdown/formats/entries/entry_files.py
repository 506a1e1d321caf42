"""An entry's files: the one that was named, and those that it refers to. Each match gets its own copy."""

import hashlib
import importlib.util
import itertools
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from throwdown.formats.entries.source import Source, language_of
from throwdown.support.errors import InputError
from throwdown.support.files import read_bytes

MAX_BYTES = 100_000_000
MAX_FILES = 1000


@dataclass(frozen=True)
class EntryFiles:
    """Files are keyed by their place in a scratch folder."""

    main: str
    language: str
    files: dict[str, bytes | Path]
    """Source code, as tidy UTF-8; other files by path, until they have to travel."""
    linked: dict[str, Path]
    """What did not fit within the limits, and is linked to rather than copied."""
    originals: tuple[Path, ...]
    """Where the files came from, the main one first."""

    def sources(self) -> list[Source]:
        """The source files, each with its place as its path."""
        sources = []
        for place, content in self.files.items():
            language = self.language if place == self.main else language_of(place)
            if language and isinstance(content, bytes):
                sources.append(Source(Path(place), language))
                sources[-1].text = content.decode()
        return sources

    def seen_from_main(self, place: Path) -> str:
        """A path to a file from the main one's folder, which no program will take for an option."""
        return f"./{os.path.relpath(place, Path(self.main).parent)}"

    def unpack(self, scratch: Path) -> Path:
        """Fill a scratch folder, and return the main file's path in it."""
        for place in (*self.files, *self.linked):
            (scratch / place).parent.mkdir(parents=True, exist_ok=True)
        for place, content in self.files.items():
            if isinstance(content, bytes):
                (scratch / place).write_bytes(content)
            else:
                shutil.copyfile(content, scratch / place)
        for place, target in self.linked.items():
            if not (scratch / place).exists():
                (scratch / place).symlink_to(target)
        return scratch / self.main

    def digest(self) -> str:
        digest = hashlib.blake2b(digest_size=16)
        for place, content in sorted(self._contents().items()):
            digest.update(f"{Path(place).name}\0{len(content)}\0".encode(errors="replace") + content)
        for target in self.linked.values():
            digest.update(f"{target.stat().st_size}\0{target.stat().st_mtime_ns}\0".encode())
        return digest.hexdigest()

    def portable(self) -> "EntryFiles":
        if self.linked:
            raise InputError(
                f"{self.originals[0]} cannot be sent to other machines: with {next(iter(self.linked.values()))} "
                f"it is over the limit of {MAX_BYTES // 1_000_000} MB or {MAX_FILES:,} files"
            )
        return replace(self, files=dict(self._contents()))

    def _contents(self) -> dict[str, bytes]:
        return {
            place: content if isinstance(content, bytes) else read_bytes(content, MAX_BYTES)
            for place, content in self.files.items()
        }


IsEntry = Callable[[Path], bool]


def gather(main: Source, is_entry: IsEntry) -> EntryFiles:
    home = main.path.parent
    found: dict[Path, bytes | Path] = {main.path: _content(main)}
    too_large: list[Path] = []
    room = MAX_BYTES
    unread = [main] if main.language else []
    for source in unread:
        for path in mentioned_paths(source, home, is_entry):
            if path in found or path in too_large or home.is_relative_to(path):
                continue
            files = [file for file in itertools.islice(_files_in(path), MAX_FILES) if file not in found]
            size = sum(file.stat().st_size for file in files)
            if size > room or len(found) + len(files) > MAX_FILES:
                too_large.append(path)
                continue
            room -= size
            for file in files:
                helper = Source(file, language_of(file.name))
                found[file] = _content(helper)
                unread += [helper] if helper.language else []

    # The folder keeps its name, since some entries import their helpers through it.
    root = Path(os.path.commonpath([path.parent for path in (*found, *too_large)])).parent
    places = {path: str(path.relative_to(root)) for path in (*found, *too_large)}
    if main.language == "python" and shadows_a_library(main):
        places[main.path] = str(Path(places[main.path]).with_suffix(".entry.py"))
    return EntryFiles(
        main=places[main.path],
        language=main.language,
        files={places[path]: content for path, content in found.items()},
        linked={places[path]: path for path in too_large},
        originals=tuple(found),
    )


def _files_in(path: Path, depth: int = 8) -> Iterator[Path]:
    if path.is_file() and os.access(path, os.R_OK):
        yield path
    elif depth:
        for name in visible_names(path):
            yield from _files_in(path / name, depth - 1)


def _content(source: Source) -> bytes | Path:
    if not source.language:
        return source.path
    # The text is now UTF-8, whatever its heading says.
    heading = r"\A((?:[^\n]*\n)??[ \t]*#[^\n]*?coding[:=][ \t]*)[-\w.]+"
    return re.sub(heading, r"\1utf-8", source.text).encode()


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
