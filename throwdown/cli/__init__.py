"""The command line. Each command is a module here with a function `command`, imported only when it is run."""

import atexit
import contextlib
import errno
import gc
import importlib
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from throwdown import __version__
from throwdown.cli.printing import complain, notices_on_stderr
from throwdown.support.errors import ON_COMMAND_LINE, InputError

COMMANDS = {
    "train": "Train an agent.",
    "evaluate": "Score players against opponents, with confidence intervals.",
    "match": "Play one match.",
    "tournament": "Play a round robin and rank the players.",
    "ratings": "Rate a population: Elo, Nash averaging, and who survives.",
    "compare": "Measure the difference between two players or runs.",
    "analyse": "Show net by round, and how well agents forecast each opponent.",
    "check": "Load each entry and play a match with it.",
    "audit": "Measure what a cheater or a trained exploiter takes from a player.",
    "export": "Write a player as one file in a contest's format.",
    "serve": "Serve a player over the Dynamite kata's HTTP protocol.",
    "play": "Play against a bot or an agent yourself.",
    "zoo": "List the built-in bots.",
    "ui": "Watch and play matches on a local page.",
    "connect-four": "Play Connect Four against the game-tree search.",
}

BAD_INPUT = 2
# What a shell reports for a command that SIGPIPE or SIGINT ended.
CLOSED_PIPE, INTERRUPTED = 141, 130
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and give its exit code."""
    if arguments is None:
        arguments = sys.argv[1:]
        # numba makes many objects and little garbage. Searching them for it takes a quarter of a short command.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    os.environ[ON_COMMAND_LINE] = "1"
    try:
        with notices_on_stderr():
            code = _run(list(arguments))
        sys.stdout.flush()
    except InputError as error:
        return _refuse(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _discard_unwritten()
        return CLOSED_PIPE
    except OSError as error:
        # Even asking whether a path exists fails if its name is too long, or a folder on the way is closed to us.
        if error.filename is None and error.errno not in _NO_ROOM:
            raise
        place = "write the output" if error.filename is None else f"use {error.filename}"
        return _refuse(f"cannot {place}: {error.strerror}")
    finally:
        os.environ.pop(ON_COMMAND_LINE, None)
    return code


def _refuse(message: str) -> int:
    with contextlib.suppress(OSError):
        complain(message)
    _discard_unwritten()
    return BAD_INPUT


def _discard_unwritten() -> None:
    """Python flushes both streams once more as it exits, and would report it if one still cannot be written."""
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _run(arguments: list[str]) -> int:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_throwdown)
    chosen = next((argument for argument in arguments if not argument.startswith("-")), None)
    for name, summary in COMMANDS.items():
        if name == chosen:
            module = importlib.import_module(f"throwdown.cli.commands.{name.replace('-', '_')}")
            app.command(name, short_help=summary)(module.command)
        else:
            app.command(name, short_help=summary)(lambda: None)
    try:
        typer.main.get_command(app).main(arguments, prog_name="throwdown")
    except SystemExit as ending:
        return int(ending.code or 0)
    return 0


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"throwdown {__version__}")
        raise typer.Exit


def _throwdown(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Reinforcement learning and tournaments for repeated rock-paper-scissors and Dynamite."""
