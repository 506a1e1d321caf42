"""Results on stdout, and everything else on stderr. Text is always shown as text, never obeyed."""

import contextlib
import json
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from throwdown.support.tables import Table
from throwdown.support.text import safe as safe


def say(text: str = "") -> None:
    """Print a result."""
    print(_encodable(safe(text, lines=True)))


def note(text: str) -> None:
    """Print something that is not a result."""
    print(safe(text, lines=True), file=sys.stderr, flush=True)


def complain(text: str) -> None:
    note(f"error: {text}")


def print_json(value: Any) -> None:
    json.dump(value, sys.stdout, indent=2, allow_nan=False)
    print()


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    if title:
        say(title)
    print(_encodable(Table(headings, list(rows)).text(for_terminal=sys.stdout.isatty())))


@contextlib.contextmanager
def progress_bar(what: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with (done, total). The bar shows only in a terminal, and goes when done."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn(safe(what), markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(what, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextlib.contextmanager
def notices_on_stderr() -> Iterator[None]:
    """Show what the package logs, such as why the first run pauses."""
    logger, handler = logging.getLogger("throwdown"), _Notices()
    level, propagate = logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagate


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def _encodable(text: str) -> str:
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)
