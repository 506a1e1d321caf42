import signal
import socket
import subprocess
import sys

import httpx

from tests.cli.running import throwdown


def test_a_port_in_use_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = throwdown("ui", "--port", taken.getsockname()[1])
    assert (ran.code, ran.out) == (2, "")
    assert "choose another --port" in ran.err


def test_ctrl_c_stops_it_quietly():
    command = [sys.executable, "-m", "throwdown", "ui", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert httpx.get(server.stdout.readline().strip(), timeout=120, trust_env=False).is_success
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()
