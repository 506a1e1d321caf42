"""The addresses of the pages. Interfaces and listeners are stand-ins, so nothing listens beyond loopback."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from throwdown.web.loopback import address_of, is_own_name

INTERFACES = {
    "lo": ["127.0.0.1", "::1"],
    "unplugged": ["198.51.100.4"],
    "wifi": ["fe80::1%wifi", "169.254.3.4", "192.0.2.7", "2001:db8::7"],
}


def family_of(address):
    return socket.AF_INET6 if ":" in address else socket.AF_INET


@pytest.mark.parametrize(
    ("host", "running", "printed"),
    [
        ("0.0.0.0", ["lo", "wifi"], "192.0.2.7"),
        ("::", ["lo", "wifi"], "[2001:db8::7]"),
        ("0.0.0.0", ["lo"], "localhost"),
        ("::1", ["lo", "wifi"], "[::1]"),
    ],
)
def test_the_printed_address_is_one_that_others_can_open_and_is_answered(monkeypatch, host, running, printed):
    entries = {
        name: [SimpleNamespace(family=family_of(address), address=address) for address in addresses]
        for name, addresses in INTERFACES.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {key: SimpleNamespace(isup=key in running) for key in entries})
    listener = SimpleNamespace(family=family_of(host), getsockname=lambda: (host, 8766))
    assert address_of(listener) == f"http://{printed}:8766/"
    assert is_own_name(printed.strip("[]"), host)


def test_only_a_shared_page_answers_to_the_machines_names(monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Laptop.lan")
    names = ["laptop.lan", "laptop.local", "192.0.2.7", "example.test"]
    assert [is_own_name(name, "0.0.0.0") for name in names] == [True, True, True, False]
    assert not any(is_own_name(name, None) for name in names)
