"""The public interface, by inspection. Run against a release, `python interface.py FILE` records it."""

import dataclasses
import importlib
import inspect
import json
import sys
from pathlib import Path

import typer

FIXTURES = sorted((Path(__file__).parent / "fixtures").glob("interface*.json"))
WITH_ALL = (
    *("", ".agents", ".envs", ".formats", ".formats.export", ".game", ".roster", ".tournament"),
    *(".tournament.analysis", ".search.connect_four", ".opponents.generated.dynamite"),
    *(".training.networks", ".training.networks.memory", ".training.ppo"),
)
DOCUMENTED = {
    ".agents.entrant": ["SHIPPED"],
    ".agents.shapes": ["parse_observation"],
    ".compiled.jit": ["kernel"],
    ".compiled.records": ["Record"],
    ".game.referee": ["LOSE", "MatchState"],
    ".opponents.bot": ["Parameter", "Plays", "bot"],
    ".opponents.zoo.common": ["beat", "copy"],
    ".search.equilibrium": ["solve"],
    ".search.maximin": ["best_move"],
    ".search.stage": ["Stage", "fill_stage"],
    ".search.tree": ["Tree"],
    ".training.config": ["Config"],
    ".training.run": ["train"],
    ".training.run.sweep": ["train_sweep"],
}


def find(path):
    module, name = path.split(":")
    return getattr(importlib.import_module(module), name)


def parameters(value):
    """The names that it takes by position, in order, and those that it takes only by keyword."""
    function = value.__init__ if inspect.isclass(value) else getattr(value, "py_func", value)
    found = list(inspect.signature(function).parameters.values()) if inspect.isfunction(function) else []
    kinds = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY
    return [[each.name for each in found if each.kind is kind] for kind in kinds]


def members(value):
    if not inspect.isclass(value):
        return []
    fields = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
    ours = [base for base in value.__mro__ if base.__module__.startswith("throwdown")]
    own = [name for base in ours for name in (*vars(base), *inspect.get_annotations(base))]
    return sorted({name for name in (*fields, *own) if not name.startswith("_")})


def flags(command):
    app = typer.Typer(add_completion=False)
    app.command()(find(f"throwdown.cli.{command.replace('-', '_')}:command"))
    return sorted(flag for each in typer.main.get_command(app).params for flag in each.opts if flag.startswith("-"))


if __name__ == "__main__":
    offered = {module: find(f"throwdown{module}:__all__") for module in WITH_ALL} | DOCUMENTED
    paths = [f"throwdown{module}:{name}" for module, names in offered.items() for name in names]
    record = {path: [*parameters(find(path)), members(find(path))] for path in paths}
    record |= {f"command {command}": flags(command) for command in find("throwdown.cli:COMMANDS")}
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
    Path(sys.argv[1]).write_text(f"{{\n{lines}\n}}\n")
