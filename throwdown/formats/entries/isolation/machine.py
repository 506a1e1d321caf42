"""Telling an entry's failure from one that this machine's own limits caused."""

import re
import resource
import shutil
from pathlib import Path

from throwdown.formats.entries.isolation.supervisor import MAX_FILE_MB, reservable_bytes

_FULL_DISK_BYTES = 10_000_000
# Systems always limit open files and processes. Up to the usual 1,024, an entry may fairly count on them.
_FEW = 1024


def machine_trouble(reason: str, scratch: Path, memory_mb: int) -> str:
    """What is wrong with the machine, if the reason points to it and the machine bears that out; otherwise `""`."""

    def mentions(pattern: str) -> bool:
        return re.search(pattern, reason, re.IGNORECASE) is not None

    if mentions("file too large|file size limit exceeded") and _below(resource.RLIMIT_FSIZE, MAX_FILE_MB << 20):
        return "this shell limits the size of files; raise ulimit -f"
    if mentions("CPU time limit exceeded|crashed: Killed") and _below(resource.RLIMIT_CPU, 2**62):
        return "this shell limits CPU time; raise ulimit -t"
    if mentions("MemoryError|out of memory|allocate memory|failed to (?:map|reserve)|bad_alloc") and any(
        _below(kind, reservable_bytes(memory_mb)) for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)
    ):
        return f"this shell allows less memory than an entry's limit of {memory_mb:,} MB needs; raise ulimit -v and -d"
    if mentions("too many open files") and _below(resource.RLIMIT_NOFILE, _FEW):
        return "this shell allows few open files; raise ulimit -n"
    if mentions("can't start new thread|temporarily unavailable|thread_create") and _below(resource.RLIMIT_NPROC, _FEW):
        return "this shell allows few processes; raise ulimit -u"
    if mentions("no space left on device"):
        # Space that the entry filled itself is not lacking.
        own = sum(path.lstat().st_size for path in scratch.rglob("*"))
        if shutil.disk_usage(scratch).free + own < _FULL_DISK_BYTES:
            return f"the disk that holds {scratch.parents[1]} is full; free some space, or set TMPDIR"
    return ""


def _below(kind: int, wanted: int) -> bool:
    limit = resource.getrlimit(kind)[0]
    return limit != resource.RLIM_INFINITY and limit < wanted
