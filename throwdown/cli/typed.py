"""What a person types, or pipes in, during a game."""

import sys

QUIT_WORDS = ("q", "quit", "exit")
LONGEST_LINE = 1 << 20


def read_line(prompt: str) -> str | None:
    """The next line in lower case, or None at the end of the input. Only a terminal gets the prompt."""
    if sys.stdin is None:
        return None
    sys.stdout.flush()
    if sys.stdin.isatty():
        print(prompt, end="", file=sys.stderr, flush=True)
    # Moves are ASCII, so UTF-16 without its byte order mark and its zeros reads the same.
    line = sys.stdin.buffer.readline(LONGEST_LINE).replace(b"\0", b"")
    return line.lstrip(b"\xff\xfe").decode("utf-8-sig", "replace").strip().lower() if line else None
