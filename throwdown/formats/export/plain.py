"""Turning a module of kernels and records into plain Python, comments and all."""

import ast

from throwdown.compiled import records
from throwdown.formats.export.array_loops import without_loop
from throwdown.formats.export.renaming import Edit, edited

_VECTOR_DECORATORS = ("vector_kernel", "elementwise_kernel")
_COMPILER_DECORATORS = ("kernel", "compiled_as", *_VECTOR_DECORATORS)


def plain_python(text: str) -> str:
    """The same module with nothing left for numba, and each record as a class with ordinary attributes."""
    text = _without_unsigned_indices(text)
    lines = text.splitlines()
    for node in reversed(ast.parse(text).body):
        match node:
            case ast.ClassDef(bases=[ast.Name(id="Record")]):
                lines[node.lineno - 1 : node.end_lineno] = _plain_class(node, lines)
            case ast.FunctionDef(decorator_list=[ast.Name(id=name) | ast.Call(func=ast.Name(id=name))]):
                if name in _VECTOR_DECORATORS:
                    _replace_loops(node, lines)
                if name in _COMPILER_DECORATORS:
                    del lines[node.decorator_list[0].lineno - 1 : node.lineno - 1]
    return "\n".join(lines)


def _without_unsigned_indices(text: str) -> str:
    """They help only the compiler."""
    edits = []
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id="np"), attr="uint32")):
                edits.append(Edit(node.lineno, node.col_offset, "np.uint32", "int"))
    return edited(text, edits)


def _replace_loops(kernel: ast.FunctionDef, lines: list[str]) -> None:
    loops = [node for node in ast.walk(kernel) if isinstance(node, ast.For)]
    for loop in sorted(loops, key=lambda each: -each.lineno):
        if replacement := without_loop(loop):
            lines[loop.lineno - 1 : loop.end_lineno] = [" " * loop.col_offset + line for line in replacement]


def _plain_class(record: ast.ClassDef, lines: list[str]) -> list[str]:
    """Written out, because the annotations that `Record` reads need a newer Python than many contests have."""
    fields_start = record.body[0].end_lineno if ast.get_docstring(record) else record.lineno
    assert fields_start is not None
    fields = lines[fields_start : record.end_lineno]
    for field in reversed(record.body):
        if isinstance(field, ast.AnnAssign):
            place = slice(field.lineno - 1 - fields_start, (field.end_lineno or 0) - fields_start)
            fields[place] = [f"    self.{ast.unparse(field.target)} = {_zero(field.annotation)}"]
    docstring = lines[record.lineno : fields_start]
    return [
        f"class {record.name}:",
        *([*docstring, ""] if docstring else []),
        "    def __init__(self):",
        *(f"    {line}" for line in fields if line),
    ]


def _zero(hint: ast.expr) -> str:
    match hint:
        case ast.Subscript(slice=ast.Tuple(elts=[ast.Subscript(slice=element), count])):
            return f"[{ast.unparse(element)}() for _ in range({ast.unparse(count)})]"
        case ast.Subscript(slice=ast.Tuple(elts=[ast.Name(id=array), *shape])):
            element_type = records._ELEMENTS[getattr(records, array)]
            return f"np.zeros([{', '.join(map(ast.unparse, shape))}], np.{element_type.__name__})"
    name = ast.unparse(hint)
    return {"int": "0", "float": "0.0", "bool": "False"}.get(name, f"{name}()")
