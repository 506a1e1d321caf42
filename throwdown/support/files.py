"""Reading files as people save them, and writing them whole or not at all."""

import codecs
import os
from collections.abc import Iterable
from pathlib import Path

from throwdown.support.errors import InputError

PARTIAL_SUFFIX = ".partial"


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes")
    return data


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16 or Latin-1, without its BOM and with plain newlines."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding, data = "utf-8", data.removeprefix(codecs.BOM_UTF8)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("latin-1")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit))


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


def require_empty_folder(path: Path, advice: str = "choose another --out") -> None:
    """Refuse a place for results that already holds something."""
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file, not a folder; choose another --out")
    if path.is_dir() and any(not entry.name.endswith(PARTIAL_SUFFIX) for entry in path.iterdir()):
        raise InputError(f"{path} is not empty; {advice}")
