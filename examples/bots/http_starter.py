"""A Dynamite kata bot with no dependencies: `python http_starter.py`, then play http://localhost:8000.

It plays at random, and throws dynamite after a draw while it has any.
"""

import json
import os
import random
from http.server import BaseHTTPRequestHandler, HTTPServer

match = {}


class Bot(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/start":
            match.update(sticks=body["dynamiteCount"], drew=False, mine=None)
        else:
            match["drew"] = body["opponentLastMove"] == match["mine"]
        self.answer("")

    def do_GET(self):
        if match["drew"] and match["sticks"]:
            match["sticks"] -= 1
            match["mine"] = "DYNAMITE"
        else:
            match["mine"] = random.choice(["ROCK", "PAPER", "SCISSORS"])
        self.answer(json.dumps(match["mine"]))

    def answer(self, text):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", int(os.environ.get("PORT", "8000"))), Bot)
    print(f"Listening at http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
