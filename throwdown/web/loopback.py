"""The address that a page is served at: this machine's loopback, unless the live league is given a host."""

import contextlib
import ipaddress
import socket
from collections.abc import Iterator

from throwdown.formats.entries.http import listening

LOOPBACK = "127.0.0.1"


def listen(port: int, host: str | None = None) -> socket.socket:
    return listening.listen(host, port) if host else listening.listen(LOOPBACK, port, "--port")


def address_of(listener: socket.socket) -> str:
    """What to open in a browser. For a listener on every interface, it is one that other machines can reach."""
    host = listener.getsockname()[0]
    if ipaddress.ip_address(host).is_unspecified:
        host = next(_network_addresses(listener.family), "localhost")
    return f"{listening.url_of(host, listener)}/"


def is_own_name(name: str, host: str | None) -> bool:
    """Whether to answer a request for this name. Another site could point one of its own here, and pass for us."""
    if name in (LOOPBACK, "localhost"):
        return True
    if host is None:
        return False
    with contextlib.suppress(ValueError):
        return bool(ipaddress.ip_address(name))
    machine = socket.gethostname().lower()
    return name in (host.lower(), machine, f"{machine.partition('.')[0]}.local")


def _network_addresses(family: socket.AddressFamily) -> Iterator[str]:
    """They are read from the interfaces, since looking up the machine's name may ask a name server."""
    import psutil

    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    for name, entries in psutil.net_if_addrs().items():
        for address in (ipaddress.ip_address(entry.address) for entry in entries if entry.family == family):
            if name in running and not (address.is_loopback or address.is_link_local):
                yield str(address)
