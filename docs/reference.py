"""Writes the pages of the reference that come from the code. `make docs` runs it, and a test keeps them current."""

import importlib
from collections.abc import Iterator
from pathlib import Path

import typer
import yaml
from pydantic import BaseModel

from throwdown.cli import COMMANDS
from throwdown.training.config.schema import Config

DOCS = Path(__file__).parent
MARK = "<!-- reference.py writes the rest of this page. -->\n"


def commands() -> Iterator[str]:
    for name in COMMANDS:
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        app.command(name)(importlib.import_module(f"throwdown.cli.commands.{name.replace('-', '_')}").command)
        command = typer.main.get_command(app)
        context = typer.Context(command, info_name=f"throwdown {name}", terminal_width=100, max_content_width=100)
        yield f"\n## {name}\n\n```text\n{command.get_help(context)}\n```"


def config_keys(section: BaseModel | None = None, prefix: str = "") -> Iterator[str]:
    if section is None:
        section = Config()
    # A list, since a phone has no room for three columns.
    yield f"\n## `{prefix[:-1]}`\n" if prefix else "\n## Top level\n"
    fields, defaults = type(section).model_fields, section.model_dump()
    nested = {key: value for key, value in section if isinstance(value, BaseModel)}
    for key in (key for key in defaults if key not in nested):
        default = yaml.safe_dump([defaults[key]], default_flow_style=True).strip()[1:-1]
        yield f"- **`{prefix}{key}`** = `{default}`. {' '.join(fields[key].description.split())}"
    for key, value in nested.items():
        yield from config_keys(value, f"{prefix}{key}.")


def pages() -> dict[Path, str]:
    parts = {"commands.md": commands(), "configs.md": config_keys()}
    heads = {name: (DOCS / name).read_text(encoding="utf-8").partition(MARK)[0] for name in parts}
    return {DOCS / name: heads[name] + MARK + "\n".join(lines) + "\n" for name, lines in parts.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
