"""Putting an export together."""

import re
import textwrap
from pathlib import Path

from throwdown.agents.entrant import AgentEntrant
from throwdown.formats.export import adapters
from throwdown.formats.export.bundle import bundle
from throwdown.formats.export.packing import cargo_source
from throwdown.formats.export.targets import target_named
from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError
from throwdown.support.files import write_whole

DEFAULT_NAME = "ThrowdownAgent"

_NEEDS = "needs Python 3.7 or later with NumPy"
_SHIM_NEEDS = f"{_NEEDS}, as python3 on PATH or named by THROWDOWN_PYTHON"
# It reads the agent from the pipe. Without the working folder on its path, no rival's file can pass for a library.
_BOOTSTRAP = "import sys; sys.path[:] = filter(None, sys.path); exec(sys.stdin.buffer.read(int(sys.argv[1])))"


def export_agent(
    entrant: Entrant,
    format: str,
    path: Path | str,
    name: str = DEFAULT_NAME,
    rules: Rules | str | None = None,
    force: bool = False,
) -> Rules:
    """Write an agent as one file in a contest's format, and give the rules that it was written for."""
    target, path = target_named(format), Path(path)
    target.check_name(name)
    if not isinstance(entrant, AgentEntrant):
        raise InputError(f'"{entrant.name}" is not a trained agent; export champion, an agent file or a run')
    rules = target.rules_for(entrant, rules)
    _require_free(path, force)

    guard = "off" if entrant.max_loss is None else f"{entrant.max_loss:g}"
    heading = (
        f"{name}: an agent trained with Throwdown (MIT licence), for the rules {rules.spec} with max_loss={guard}."
    )
    is_python = target.language == "python"
    module = f"{adapters.__name__}.{target.name if is_python else 'pipe'}"
    code = bundle(module, {"ExportedAgent": name} if is_python else {}, last=f"{adapters.__name__}.cargo")
    source = (
        f'"""{heading}\n\nIt {_NEEDS}. First comes the source that plays in Throwdown, then the data.\n"""\n\n'
        f"{code}\n\n{cargo_source(entrant.settings(rules), rules)}"
    )
    write_whole(path, source if is_python else _in_shim(target.language, source, name, heading))
    return rules


def _require_free(path: Path, force: bool) -> None:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a plain file; give -o the name of a file to write")
        if not force and (path.exists() or path.is_symlink()):
            raise InputError(f"{path} exists; add --force to replace it")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def _in_shim(language: str, source: str, name: str, heading: str) -> str:
    source += "\nserve_shim(sys.argv[2])"
    file, margin = ("shim.rb", "# ") if language == "ruby" else ("shim.c", " * ")
    blanks = {
        "HEADING": f"\n{margin}".join(textwrap.wrap(f"{heading} It {_SHIM_NEEDS}.", 110)),
        "NAME": name,
        "NEEDS": _SHIM_NEEDS,
        "BOOTSTRAP": _BOOTSTRAP,
        "SOURCE": source if language == "ruby" else "\n".join(map(_c_string, source.splitlines())),
    }
    return re.sub("@([A-Z]+)@", lambda blank: blanks[blank[1]], Path(__file__).with_name(file).read_text("utf-8"))


def _c_string(line: str) -> str:
    escaped = re.sub(r'["\\?]', r"\\\g<0>", line)
    return f'"{escaped}\\n",'
