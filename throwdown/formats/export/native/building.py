"""Building the kernel with Zig's C compiler, and keeping what was built. The kernel is the same for every agent."""

import contextlib
import hashlib
import logging
import os
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from throwdown.compiled.cache import PACKAGE, cache_root, source_hash
from throwdown.formats.export.native.entry_point import SYMBOL
from throwdown.formats.export.native.platforms import Platform
from throwdown.support.errors import InputError
from throwdown.support.files import write_whole

_IR_WRITER = Path(__file__).with_name("kernel_ir.py")
_OPTIMISED = "-O3", "-g0", "-fno-sanitize=all", "-Wno-override-module"
_CHECKSUM_BYTES = 4


def webassembly() -> bytes:
    """A module with no imports. Its memory is free from `__heap_base` on."""
    linking = f"-Wl,--no-entry,--export={SYMBOL},--export=__heap_base"
    return _kernel("kernel.wasm", "-target", "wasm32-freestanding", "-msimd128", "-s", linking)


def shared_library(platform: Platform, source: str, embedded: Mapping[str, bytes], name: str) -> bytes:
    """The kernel, linked with C source that may `#embed` these files."""
    target = "-target", platform.triple, "-fPIC"
    kernel = _kernel(f"kernel-{platform.name}.o", "-c", *target)
    compiling = "player.c", "-c", "-std=gnu23", "-fvisibility=hidden"
    player = _compile({**embedded, "player.c": source.encode()}, [*compiling, *target], "player.o")
    linking = "player.o", "kernel.o", "-shared", "-s", *platform.link_options
    return _compile({"player.o": player, "kernel.o": kernel}, [*linking, *target], name + platform.suffix)


def _kernel(name: str, *options: str) -> bytes:
    return _cached(name, lambda: _compile({"kernel.ll": _kernel_ir()}, ["kernel.ll", *options], name))


def _kernel_ir() -> bytes:
    def write() -> bytes:
        logging.getLogger("throwdown").info("Building the agent's kernel; later exports reuse it.")
        with tempfile.TemporaryDirectory(prefix="throwdown-") as folder:
            environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
            # Unoptimised, so that it assumes neither this CPU nor the size of a pointer.
            environment |= {"NUMBA_CPU_NAME": "generic", "NUMBA_OPT": "0", "THROWDOWN_CACHE": folder}
            module = f"{__package__}.{_IR_WRITER.stem}"
            _run([sys.executable, "-m", module, f"{folder}/kernel.ll"], PACKAGE.parent, environment)
            return Path(folder, "kernel.ll").read_bytes()

    return _cached("kernel.ll", write)


def _compile(files: Mapping[str, bytes], arguments: Sequence[str], output: str) -> bytes:
    with tempfile.TemporaryDirectory(prefix="throwdown-") as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        # The global cache holds the compiler's own runtime, which it builds once for each platform.
        caches = {"ZIG_GLOBAL_CACHE_DIR": str(cache_root().absolute() / "zig"), "ZIG_LOCAL_CACHE_DIR": folder}
        command = [sys.executable, "-m", "ziglang", "cc", *arguments, *_OPTIMISED, "-o", output]
        _run(command, Path(folder), os.environ | caches)
        return Path(folder, output).read_bytes()


def _run(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> None:
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise InputError(f"the agent's kernel could not be built:\n{done.stderr.strip()[-1500:]}")


def _cached(name: str, build: Callable[[], bytes]) -> bytes:
    """Each file ends with a checksum, so one that is damaged costs only another build."""
    path = _cache_folder() / name
    with FileLock(f"{path}.lock"):
        with contextlib.suppress(FileNotFoundError):
            stored = path.read_bytes()
            if (built := stored[:-_CHECKSUM_BYTES]) and stored == _with_checksum(built):
                return built
        built = build()
        write_whole(path, _with_checksum(built))
        return built


def _with_checksum(built: bytes) -> bytes:
    return built + zlib.crc32(built).to_bytes(_CHECKSUM_BYTES)


def _cache_folder() -> Path:
    """Named by all that goes into a build: the kernel's source, this file's, and the two compilers' versions."""
    inputs = source_hash(_IR_WRITER), Path(__file__).read_text("utf-8"), version("numba"), version("ziglang")
    return cache_root() / "native" / hashlib.blake2b(" ".join(inputs).encode(), digest_size=10).hexdigest()
