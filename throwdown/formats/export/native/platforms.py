"""The systems that a shared library can be built for."""

import platform
from dataclasses import dataclass

from throwdown.support.errors import InputError, option, unknown


@dataclass(frozen=True)
class Platform:
    name: str
    triple: str
    """The compiler's name for it, with the oldest system that it must run on."""
    suffix: str
    link_options: tuple[str, ...] = ()


PLATFORMS = {
    ("Linux", "x86_64"): Platform("linux", "x86_64-linux-gnu.2.17", ".so"),
    ("Linux", "aarch64"): Platform("linux-arm64", "aarch64-linux-gnu.2.17", ".so"),
    # Linked straight to Windows' own C library, because building MinGW's start-up code takes minutes.
    ("Windows", "AMD64"): Platform("windows", "x86_64-windows-gnu", ".dll", ("-nostdlib", "-lucrtbase")),
    ("Darwin", "arm64"): Platform("macos", "aarch64-macos.11.0", ".dylib"),
    ("Darwin", "x86_64"): Platform("macos-x64", "x86_64-macos.11.0", ".dylib"),
}
PLATFORM_NAMES = [each.name for each in PLATFORMS.values()]


def this_platform() -> Platform | None:
    return PLATFORMS.get((platform.system(), platform.machine()))


def platform_named(name: str | None, suffix: str) -> Platform:
    """With no name, this machine's, unless the file's suffix is another's."""
    if name is None:
        here = this_platform()
        suited = [each for each in (here, *PLATFORMS.values()) if each and each.suffix == suffix.lower()]
        if found := suited[0] if suited else here:
            return found
        raise InputError(
            f"no library can be built for this machine; give {option('target')} {'|'.join(PLATFORM_NAMES)}"
        )
    for each in PLATFORMS.values():
        if each.name == name.lower():
            return each
    raise unknown("target", name, PLATFORM_NAMES)
