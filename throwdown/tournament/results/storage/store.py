"""Where matches go as they finish: a folder of results, or for results in memory, a spool of their moves."""

import contextlib
import json
import logging
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from throwdown.support.errors import InputError, option
from throwdown.support.files import remove_partial_files, write_whole
from throwdown.tournament.results.match_result import MatchResult, Moves
from throwdown.tournament.results.series import Series
from throwdown.tournament.results.storage.log import Log
from throwdown.tournament.results.storage.settings import SETTINGS_FILE, Settings, read_settings

LOCK_FILE = ".lock"
SPOOL_MEMORY_BYTES, MAX_SPOOL_BYTES = 1_000_000, 250_000_000

Played = Sequence[tuple[int, MatchResult]]
"""Matches of one series, with their numbers."""


class Store:
    """A folder that one command is writing to. Its log is only ever added to."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        from filelock import FileLock, Timeout

        self.folder, self.settings, self.log = folder, settings, Log(folder, settings.rules)
        self._lock = FileLock(folder / LOCK_FILE)
        stored = read_settings(folder)
        # Settings come first, so that a crash at any moment leaves a folder that can be resumed.
        if stored is None:
            self._write_settings()
        try:
            self._lock.acquire(blocking=False)
            self._file = self.log.path.open("a+b")
        except Timeout as error:
            raise InputError(f"another command is writing to {folder}; wait for it to finish") from error
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {error.strerror}") from error
        remove_partial_files(folder)
        if stored not in (None, settings):
            self._write_settings()

    def recover(self, all_series: Iterable[Series]) -> None:
        """Fill in the matches that the log already holds, and cut off a line that a crash left unfinished."""
        doubtful: set[str] = set()
        for series, line in self.log.fill(all_series):
            if "interpreters" not in line:
                doubtful.update(each.name for each in series.participants if each.format == "rpscontest")
        self._file.truncate(self.log.read_to)
        self._file.seek(max(0, self.log.read_to - 1))
        if self._file.read() not in (b"", b"\n"):
            self._write([b"\n"])
        if doubtful:
            logging.getLogger("throwdown").info(
                f"Note: the stored results do not say which Python ran {', '.join(sorted(doubtful))}. "
                "If python2 was missing then, start again in a new folder."
            )

    def append(self, series: Series, played: Played) -> list[int]:
        """Store matches, and give the offset of each."""
        return self._write([self.log.text(series, number, result).encode() for number, result in played])

    def close(self) -> None:
        self._lock.release()
        # Only what `append` has already failed to write is left to flush.
        with contextlib.suppress(OSError):
            self._file.close()

    def _write(self, pieces: list[bytes]) -> list[int]:
        try:
            return _append(self._file, pieces)
        except OSError as error:
            raise InputError(f"cannot write {self.log.path}: {error.strerror}") from error

    def _write_settings(self) -> None:
        write_whole(self.folder / SETTINGS_FILE, json.dumps(self.settings.to_json(), indent=2) + "\n")


class Spool:
    """The moves of results that have no folder: in memory at first, then in a temporary file that goes when they do."""

    def __init__(self, kept: bytes = b"", is_whole: bool = True) -> None:
        self._file = tempfile.SpooledTemporaryFile(SPOOL_MEMORY_BYTES, buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._file.write(kept)
        self._is_whole = is_whole

    def __reduce__(self) -> tuple[type["Spool"], tuple[bytes, bool]]:
        if not self._is_whole:
            return Spool, (b"", False)
        self._file.seek(0)
        return Spool, (self._file.read(), True)

    def append(self, series: Series, played: Played) -> list[int]:
        """Keep the matches' moves while there is room, and give the offset of each. The scores do not need them."""
        pieces = [b"".join(result.moves) for _, result in played]
        with contextlib.suppress(OSError):
            if self._is_whole and (end := self._file.seek(0, 2) + sum(map(len, pieces))) <= MAX_SPOOL_BYTES:
                offsets = _append(self._file, pieces)
                if self._file.tell() == end:
                    return offsets
        self._is_whole = False
        self._file.close()
        return [0] * len(played)

    def moves(self, records: np.ndarray) -> Iterator[Moves]:
        if not self._is_whole:
            raise InputError(
                f"these results had too many moves to keep without a folder; play them with {option('out')}"
            )
        for offset, rounds in zip(records["offset"].tolist(), records["rounds"].tolist(), strict=True):
            self._file.seek(offset)
            yield self._file.read(rounds), self._file.read(rounds)


def _append(file: Any, pieces: list[bytes]) -> list[int]:
    offsets = np.cumsum([file.seek(0, 2), *map(len, pieces)])[:-1].tolist()
    file.write(b"".join(pieces))
    file.flush()
    return offsets
