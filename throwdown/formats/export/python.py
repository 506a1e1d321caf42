"""The formats that run the agent's source in Python, either directly or behind a Ruby or C shim."""

import string
from collections.abc import Iterator
from dataclasses import replace

from throwdown.agents.entrant import AgentEntrant, CompiledAgent
from throwdown.formats.entries.hosts.kaggle_library import kaggle_payoffs
from throwdown.formats.export import adapters
from throwdown.formats.export.bundle import bundle
from throwdown.formats.export.packing import data_source
from throwdown.formats.export.templates import as_comment, c_escaped, filled, heading
from throwdown.game.payoffs import Game
from throwdown.game.referee import MAX_MOVES
from throwdown.game.rules import RULE_SETS, Rules

_CLASS_OF_ADAPTER = {"softwire": "SoftwireBot", "player": "ExportedPlayer", "axelrod": "ExportedStrategy"}
_NEEDS = "needs Python 3.7 or later with NumPy"
_SHIM_NEEDS = f"{_NEEDS}, as python3 on PATH or named by THROWDOWN_PYTHON"
# It reads the agent from the pipe. Without the working folder on its path, no rival's file can pass for a library.
_BOOTSTRAP = "import sys; sys.path[:] = filter(None, sys.path); exec(sys.stdin.buffer.read(int(sys.argv[1])))"


def python_source(entrant: AgentEntrant, rules: Rules, name: str, adapter: str) -> str:
    code = bundle(
        f"{adapters.__name__}.{adapter}",
        renamed={_CLASS_OF_ADAPTER[adapter]: name} if adapter in _CLASS_OF_ADAPTER else {},
        last=f"{adapters.__name__}.data",
        # Softwire's runner takes the class whose name sorts first.
        first_class=name if adapter == "softwire" else "",
    ).replace("@NAME@", name)
    needs = "needs the Axelrod library and NumPy" if adapter == "axelrod" else _NEEDS
    needs += "" if isinstance(entrant, CompiledAgent) else ", and onnxruntime"
    all_rules = [*rules.seatings, *(_kaggle_games() if adapter == "kaggle" and _plays_all(entrant) else ())]
    return (
        f'"""{heading(entrant, rules, name)}\n\n'
        f'It {needs}. First comes the source that plays in Throwdown, then the data.\n"""\n\n'
        f"{code}\n\n{data_source(entrant, all_rules)}"
    )


def _plays_all(entrant: AgentEntrant) -> bool:
    return entrant.agent.plays_any_table and entrant.agent.observation.bank is not None


def _kaggle_games() -> Iterator[Rules]:
    for signs in range(2, MAX_MOVES + 1):
        game = Game(tuple(string.ascii_lowercase[:signs]), tuple(map(tuple, kaggle_payoffs(signs))))
        yield replace(RULE_SETS["kaggle"], game=game)


def shim_source(entrant: AgentEntrant, rules: Rules, name: str, author: str, language: str) -> str:
    source = python_source(entrant, rules, name, "pipe") + "\nserve_shim(sys.argv[2])"
    template, margin = ("shim.rb", "# ") if language == "ruby" else ("shim.c", " * ")
    return filled(
        template,
        heading=as_comment(f"{heading(entrant, rules, name)} It {_SHIM_NEEDS}.", margin),
        name=name,
        author=c_escaped(author),
        needs=_SHIM_NEEDS,
        bootstrap=_BOOTSTRAP,
        source=source if language == "ruby" else "\n".join(f'"{c_escaped(line)}\\n",' for line in source.splitlines()),
    )
