"""Opening a port, for every server that Throwdown runs."""

import socket

from throwdown.support.errors import InputError, require_range


def listen(host: str, port: int, options: str = "--host or --port") -> socket.socket:
    """`options` are those that the user could change if it fails."""
    require_range("the port", port, 0, 65535)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(f"cannot listen on {host[:100]}:{port}: {cause}; choose another {options}") from error
    # Otherwise each small reply waits some 40 ms for the client's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(host: str, listener: socket.socket) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
