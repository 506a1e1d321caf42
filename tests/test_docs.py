"""Runs every `bash` and `python` block of the README and the docs, a page at a time, and checks their links."""

import importlib
import os
import pkgutil
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import throwdown
from throwdown.cli import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EVERY_PAGE = [*PAGES, ROOT / "CONTRIBUTING.md"]
BLOCK = re.compile(r"^```(bash|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
INTERPRETERS = {"bash": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, code in BLOCK.findall(page.read_text()):
        command = [*INTERPRETERS[language], code]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stderr}"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    targets = {page: re.findall(r"\]\((?!http)([^)#]+)", page.read_text()) for page in EVERY_PAGE}
    assert [link for page, links in targets.items() for link in links if not (page.parent / link).exists()] == []
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(targets[PAGES[0]])


def test_the_commands_that_are_too_slow_to_run_at_least_parse():
    lines = [line for page in EVERY_PAGE for line in re.findall(r"^\$ throwdown (.*)", page.read_text(), re.MULTILINE)]
    assert len(lines) > 30
    app = typer.Typer()
    for name in COMMANDS:
        app.command(name)(importlib.import_module(f"throwdown.cli.commands.{name.replace('-', '_')}").command)
    commands = typer.main.get_command(app).commands
    for line in lines:
        name, *arguments = shlex.split(re.sub(r"\S*\{.*\}", "first second", line), comments=True)
        commands[name].make_context(name, arguments)


def test_the_generated_pages_are_current():
    pages = runpy.run_path(str(ROOT / "docs/reference.py"))["pages"]()
    assert [path.name for path, text in pages.items() if path.read_text() != text] == [], "run make docs"


def test_the_reference_has_every_name_that_is_offered_or_shown():
    listed = re.findall(r"^\.\. \S+:: (\S+)", (ROOT / "docs/python.md").read_text(), re.MULTILINE)
    shown = {f"throwdown.{name}" for name in dir(throwdown)}
    for path in (*PAGES, *ROOT.glob("docs/*.ipynb"), *ROOT.glob("examples/**/*.py"), *ROOT.glob("examples/*.ipynb")):
        for module, names in re.findall(r"(?<!`)from (throwdown[\w.]*) import ([\w, ]+)", path.read_text()):
            shown |= {f"{module}.{name}" for name in names.split(", ")}
    public = list(map(pkgutil.resolve_name, listed))
    assert [name for name in sorted(shown) if pkgutil.resolve_name(name) not in public] == []
