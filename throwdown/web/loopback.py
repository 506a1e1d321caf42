"""The address that a page is served at: this machine's loopback, unless the live league is given a host."""

import contextlib
import ipaddress
import socket

from throwdown.formats.http import listening

LOOPBACK = "127.0.0.1"


def listen(port: int, host: str | None = None) -> socket.socket:
    return listening.listen(host, port) if host else listening.listen(LOOPBACK, port, "--port")


def address_of(listener: socket.socket) -> str:
    """What to open in a browser. For a listener on every interface, it is one that other machines can reach."""
    host = listener.getsockname()[0]
    return f"{listening.url_of(_network_name() if ipaddress.ip_address(host).is_unspecified else host, listener)}/"


def is_own_name(name: str, host: str | None) -> bool:
    """Whether to answer a request for this name. Another site could point one of its own here, and pass for us."""
    if name in (LOOPBACK, "localhost"):
        return True
    if host is None:
        return False
    with contextlib.suppress(ValueError):
        return bool(ipaddress.ip_address(name))
    return name in (host.lower(), socket.gethostname().lower(), _local_name().lower())


def _network_name() -> str:
    with contextlib.suppress(OSError):
        for address in socket.gethostbyname_ex(socket.gethostname())[2]:
            if not ipaddress.ip_address(address).is_loopback:
                return address
    return _local_name()


def _local_name() -> str:
    """The name by which phones find this machine on its own network."""
    return f"{socket.gethostname().partition('.')[0]}.local"
