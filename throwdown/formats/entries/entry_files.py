"""An entry's files: the one that was named, and those that it refers to. Each match gets its own copy."""

import hashlib
import itertools
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from throwdown.formats.entries.referenced_paths import IsEntry, mentioned_paths, shadows_a_library, visible_names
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
