"""Joining a module, and as much of this package as it uses, into one script."""

import ast
import builtins
import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path

from throwdown.formats.export.plain import plain_python
from throwdown.formats.export.renaming import global_names, with_new_names
from throwdown.support.errors import InputError, option


@dataclass(frozen=True, eq=False)
class _Statement:
    text: str
    """With the comments above it and the docstring below."""
    defines: list[str]
    uses: set[str]
    is_class: bool


@dataclass
class _Module:
    name: str
    docstring: str
    statements: list[_Statement] = field(default_factory=list)
    borrowed: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The module and original name of each name that it imports from this package."""
    # Plain records need NumPy, even in a module that did not.
    libraries: dict[str, str] = field(default_factory=lambda: {"np": "import numpy as np"})


def bundle(entry: str, renamed: Mapping[str, str], last: str, first_class: str = "") -> str:
    """The source of the module `entry`, after all that it needs but the module `last`, which the caller supplies.

    `renamed` gives other names to some of the entry's definitions. No class gets a name that sorts before
    `first_class`.
    """
    return _Bundle(entry, last).script(renamed, first_class)


class _Bundle:
    def __init__(self, entry: str, last: str) -> None:
        self.modules: dict[str, _Module] = {}
        self.libraries: dict[str, str] = {}
        self.needed: set[_Statement] = set()
        self.entry, self.last = self._load(entry), self._load(last)
        for statement in self.entry.statements:
            self._need(self.entry, statement)

    def script(self, renamed: Mapping[str, str], first_class: str) -> str:
        names = self._unique_names(renamed, first_class)
        parts = ["from __future__ import annotations\n\n" + "\n".join(sorted(self.libraries.values()))]
        for module in self._in_order(self.entry, {self.last.name}):
            if body := "\n".join(each.text for each in self._needed_from(module)).strip():
                heading = f"===== {module.name} =====\n{module.docstring}"
                comment = "\n".join(f"# {line}".rstrip() for line in heading.splitlines())
                parts.append(f"{comment}\n\n{self._with_names(module, body, names)}")
        return "\n\n\n".join(parts) + "\n"

    def _load(self, name: str) -> _Module:
        if name not in self.modules:
            self.modules[name] = _read_module(name)
        return self.modules[name]

    def _origin(self, module: _Module, name: str) -> tuple[_Module, str]:
        while name in module.borrowed:
            source, name = module.borrowed[name]
            module = self._load(source)
        return module, name

    def _need(self, module: _Module, statement: _Statement) -> None:
        self.needed.add(statement)
        for used in sorted(statement.uses):
            home, name = self._origin(module, used)
            if name in home.libraries:
                self.libraries[name] = home.libraries[name]
            for definition in home.statements:
                if name in definition.defines and definition not in self.needed:
                    self._need(home, definition)

    def _needed_from(self, module: _Module) -> list[_Statement]:
        return [each for each in module.statements if each in self.needed]

    def _in_order(self, module: _Module, seen: set[str]) -> Iterator[_Module]:
        seen.add(module.name)
        for source, _ in module.borrowed.values():
            if source in self.modules and source not in seen:
                yield from self._in_order(self.modules[source], seen)
        yield module

    def _unique_names(self, renamed: Mapping[str, str], first_class: str) -> dict[tuple[str, str], str]:
        """Modules share one namespace in the script, so a name that is taken gets its module's added."""
        taken = {*dir(builtins), *self.libraries, *(name for each in self.last.statements for name in each.defines)}
        if clashes := taken.intersection(renamed.values()):
            raise InputError(
                f'the exported file needs the name "{clashes.pop()}" for itself; choose another {option("name")}'
            )
        names = {(self.entry.name, old): new for old, new in renamed.items()}
        taken.update(renamed.values())
        for module in reversed(list(self._in_order(self.entry, {self.last.name}))):
            needed = {name: each.is_class for each in self._needed_from(module) for name in each.defines}
            for name, is_class in needed.items():
                unique = f"{first_class}_{name}" if is_class and name < first_class else name
                while unique in taken:
                    unique += f"_in_{module.name.rpartition('.')[2]}"
                taken.add(names.setdefault((module.name, name), unique))
        return names

    def _with_names(self, module: _Module, body: str, names: Mapping[tuple[str, str], str]) -> str:
        here = {}
        for local in (name for each in self._needed_from(module) for name in (*each.defines, *each.uses)):
            home, name = self._origin(module, local)
            here[local] = names.get((home.name, name), name)
        return with_new_names(body, here)


@functools.cache
def _read_module(name: str) -> _Module:
    spec = find_spec(name)
    assert spec and spec.origin, name
    text = plain_python(Path(spec.origin).read_text("utf-8"))
    tree, lines, read = ast.parse(text), text.splitlines(), 0
    module = _Module(name, ast.get_docstring(tree) or "")
    for node in tree.body:
        written, read = "\n".join(lines[read : node.end_lineno]), node.end_lineno or 0
        match node:
            case ast.ImportFrom(module=str(source)) if source.startswith("throwdown."):
                module.borrowed |= {alias.asname or alias.name: (source, alias.name) for alias in node.names}
            case ast.Import() | ast.ImportFrom():
                start = f"from {node.module} import" if isinstance(node, ast.ImportFrom) else "import"
                module.libraries |= {each.asname or each.name: f"{start} {ast.unparse(each)}" for each in node.names}
            case ast.Expr(value=ast.Constant()):
                if module.statements:
                    documented = module.statements.pop()
                    module.statements.append(replace(documented, text=f"{documented.text}\n{written}"))
            case _:
                is_class = isinstance(node, ast.ClassDef)
                module.statements.append(_Statement(written, _defined_by(node), _used_by(node), is_class))
    return module


def _defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    return [each.id for each in global_names(node) if isinstance(each.ctx, ast.Store)]


def _used_by(node: ast.stmt) -> set[str]:
    """The module's names that running it can read. The script never evaluates annotations."""
    hints = (getattr(each, part, None) for each in ast.walk(node) for part in ("annotation", "returns"))
    in_hints = {each for hint in hints if hint for each in ast.walk(hint)}
    return {name.id for name in global_names(node) if isinstance(name.ctx, ast.Load) and name not in in_hints}
