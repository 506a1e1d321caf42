"""Results on stdout, and everything else on stderr. Text is always shown as text, never obeyed."""

import contextlib
import json
import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from throwdown.support.text import safe as safe

_NUMBER = re.compile(r"[-+±]?\d[\d.,]*%?( ± \S+)?|-?")
_UNLIMITED_WIDTH = 10_000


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
    """Columns of numbers align right and stay whole. Others wrap in a narrow terminal, never in a pipe."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [[safe(cell) for cell in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, padding=(0, 1, 0, 0))
    for index, heading in enumerate(headings):
        numeric = all(_NUMBER.fullmatch(row[index]) for row in cells)
        table.add_column(
            Text(safe(heading, lines=True)),
            justify="right" if numeric else "left",
            no_wrap=numeric,
            overflow="fold",
        )
    for row in cells:
        table.add_row(*map(Text, row))
    console = Console(width=None if sys.stdout.isatty() else _UNLIMITED_WIDTH)
    with console.capture() as drawn:
        console.print(table)
    if title:
        say(title)
    print(_encodable("\n".join(line.rstrip() for line in drawn.get().splitlines())))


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
