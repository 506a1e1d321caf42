"""Servers on a free loopback port, for the length of a `with` block."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

from throwdown.formats.entries.http.listening import listen
from throwdown.formats.entries.http.served import ServedPlayer
from throwdown.formats.entries.http.server import kata_server
from throwdown.roster import resolve_one


@contextlib.contextmanager
def served(player, seed=None, bare=False):
    server = kata_server(ServedPlayer(lambda rules: resolve_one(player, rules), seed), bare)
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


class Copycat(BaseHTTPRequestHandler):
    """A kata bot that throws paper and then copies. Subclasses change its dialect."""

    field, form, strict, post_status, host, prefix = "opponentLastMove", False, False, 200, "127.0.0.1", ""
    spell, error_page = staticmethod(json.dumps), ""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        try:
            fields = dict(parse_qsl(body, strict_parsing=True)) if self.form else json.loads(body)
            assert self.headers["Host"].startswith(self.host)
            if self.path == f"{self.prefix}/start":
                self.server.started, self.server.last = fields, "PAPER"
            else:
                assert self.path == f"{self.prefix}/move"
                assert not self.strict or list(fields) == [self.field]
                self.server.last = fields.get(self.field)
        except (ValueError, AssertionError):
            return self.answer(500, self.error_page)
        self.answer(self.post_status)

    def do_GET(self):
        self.answer(200, self.spell(self.server.last))

    def answer(self, status, text=""):
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def kata_bot(**dialect):
    handler = type("Dialect", (Copycat,), dialect)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        server.url = f"http://{handler.host}:{server.server_port}{handler.prefix}/"
        try:
            yield server
        finally:
            server.shutdown()
