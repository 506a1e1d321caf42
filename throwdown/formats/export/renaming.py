"""Renaming a module's globals. The syntax tree says where they stand, so strings, comments and locals stay."""

import ast
import functools
import symtable
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple


class Edit(NamedTuple):
    line: int
    column: int
    """In bytes of UTF-8, as the syntax tree counts."""
    old: str
    new: str


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Each edit replaces the first `old` at or after its place."""
    lines = text.encode().split(b"\n")
    for number, column, old, new in sorted(edits, reverse=True):
        line = lines[number - 1]
        lines[number - 1] = line[:column] + line[column:].replace(old.encode(), new.encode(), 1)
    return b"\n".join(lines).decode()


def with_new_names(source: str, names: Mapping[str, str]) -> str:
    edits = (Edit(line, column, old, names[old]) for line, column, old in _global_places(source) if old in names)
    return edited(source, edits)


@functools.cache
def _global_places(source: str) -> list[tuple[int, int, str]]:
    """The line, column and name of each mention or definition of a global."""
    tree = ast.parse(source)
    places = [(each.lineno, each.col_offset, each.id) for each in global_names(tree)]
    for each in tree.body:
        if isinstance(each, ast.FunctionDef | ast.ClassDef):
            keyword = "class" if isinstance(each, ast.ClassDef) else "def"
            places.append((each.lineno, each.col_offset + len(keyword), each.name))
    return places


def global_names(node: ast.AST, hidden: frozenset[str] = frozenset()) -> Iterator[ast.Name]:
    """Each mention of a name of the module's, but for those that the scopes round this node have `hidden`."""
    if isinstance(node, ast.Name) and node.id not in hidden:
        yield node
    for child in ast.iter_child_nodes(node):
        yield from global_names(child, hidden | _hidden_from(child, node))


def _hidden_from(child: ast.AST, parent: ast.AST) -> set[str]:
    """The names that a scope binds for one of its parts. Defaults, decorators and bases lie outside it."""
    match parent:
        case ast.FunctionDef(body=body) if child in body:
            return _locals(parent)
        case ast.Lambda(body=expression) if child is expression:
            return _locals(parent)
        case ast.ClassDef(body=body) if child in body and not isinstance(child, ast.FunctionDef):
            return _assigned(each for each in body if not isinstance(each, ast.FunctionDef))
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            return _assigned(each.target for each in parent.generators)
    return set()


@functools.lru_cache(maxsize=16)
def _locals(function: ast.FunctionDef | ast.Lambda) -> set[str]:
    table = symtable.symtable(ast.unparse(function), "<export>", "exec").get_children()[-1]
    return {symbol.get_name() for symbol in table.get_symbols() if symbol.is_local()}


def _assigned(nodes: Iterable[ast.AST]) -> set[str]:
    names = (each for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}
