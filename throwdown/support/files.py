"""Reading files as people save them, and writing them whole or not at all."""

import io
import os
import re
from collections.abc import Iterable
from pathlib import Path

from throwdown.support.errors import InputError, option

RUNS = Path("runs")
PARTIAL_SUFFIX = ".partial"
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030"),
)
"""Unicode's and Windows' commonest. With every rarer one in the running, short files are misread more often."""


def shipped_folder(name: str) -> Path:
    """The wheel carries the configs and some examples inside the package; a checkout has them beside it."""
    inside = Path(__file__).parents[1] / name
    return inside if inside.is_dir() else Path(__file__).parents[2] / name


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes")
    return data


def read_text(path: Path, limit: int) -> str:
    """A file that a person saved, in any usual encoding, with plain newlines. Throwdown's own files are UTF-8."""
    import chardet  # It takes a tenth of a second, and most commands read no such file.

    data = read_bytes(path, limit)
    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=limit, prefer_superset=True)
    if found["encoding"] is None:
        raise InputError(f"{path} is not text")
    return io.TextIOWrapper(io.BytesIO(data), found["encoding"], errors="replace").read()


def write_whole(path: Path, content: bytes | str | Iterable[str]) -> None:
    """Write beside `path`, then rename, so that no crash leaves half a file. Large texts may come in pieces."""
    partial = path.with_name(f".{path.name}.{os.getpid()}{PARTIAL_SUFFIX}")
    pieces = [content] if isinstance(content, bytes | str) else content
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                for piece in pieces:
                    file.write(piece if isinstance(piece, bytes) else piece.encode(errors="backslashreplace"))
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def remove_partial_files(folder: Path) -> None:
    """Clear away what killed writers left. Only the holder of the folder's lock may."""
    for leftover in folder.glob(f"**/.*{PARTIAL_SUFFIX}"):
        leftover.unlink()


def numbered_folder(name: str, latest: bool = False) -> Path:
    """The next `runs/NAME-N`; or the latest, whose N is 0 if there is none."""
    found = (re.fullmatch(rf"{re.escape(name)}-(\d+)", path.name) for path in RUNS.glob("*"))
    return RUNS / f"{name}-{max((int(match[1]) for match in found if match), default=0) + (not latest)}"


def require_empty_folder(path: Path, advice: str = "") -> None:
    """Refuse a place for results that already holds something."""
    another = f"choose another {option('out')}"
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file, not a folder; {another}")
    if path.is_dir() and any(not entry.name.endswith(PARTIAL_SUFFIX) for entry in path.iterdir()):
        raise InputError(f"{path} is not empty; {advice or another}")
