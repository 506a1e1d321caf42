"""Writing a file that is too large to hold in memory."""

import os
from collections.abc import Iterable
from pathlib import Path

from throwdown.support.errors import InputError
from throwdown.support.files import PARTIAL_SUFFIX


def write_chunks(path: Path, chunks: Iterable[str]) -> None:
    """The file appears whole or not at all. Only the holder of the folder's lock may call this."""
    partial = path.with_name(f".{path.name}{PARTIAL_SUFFIX}")
    try:
        with partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        partial.unlink(missing_ok=True)
