"""A `vector_kernel`'s loops as NumPy array operations, which is how uncompiled code reaches the vector units.

Such a loop's body is run once, with all of its indices as an array. A loop is left alone unless it is plain
arithmetic whose turns depend on each other only through a running sum or maximum.
"""

import ast

_ELEMENTWISE = {
    "max": "np.maximum",
    "min": "np.minimum",
    "abs": "abs",
    "np.sqrt": "np.sqrt",
    "np.float32": "np.float32",
}
_PLAIN = (ast.Assign, ast.BinOp, ast.UnaryOp, ast.USub, ast.Compare, ast.operator, ast.cmpop, ast.expr_context)
_VALUES = (ast.Name, ast.Attribute, ast.Subscript, ast.Tuple, ast.Constant)


def without_loop(loop: ast.For) -> list[str] | None:
    """The lines that do the same as the loop, or None if that is not certain."""
    match loop:
        case ast.For(target=ast.Name(id=index), iter=ast.Call(func=ast.Name(id="range"), args=[count]), orelse=[]):
            steps = [_step(statement) for statement in loop.body]
        case _:
            return None
    work = [node for _, node, _ in steps]
    if not all(_is_elementwise(node) for each in work for node in ast.walk(each)):
        return None
    if not _turns_are_independent(index, work, {total for total, _, _ in steps if total}):
        return None
    for call in (node for each in work for node in ast.walk(each) if isinstance(node, ast.Call)):
        call.func = ast.Name(_ELEMENTWISE[ast.unparse(call.func)])
    lines = [form.format(total=total, work=ast.unparse(node)) for total, node, form in steps]
    return [f"{index} = np.arange({ast.unparse(count)})", *lines]


def _step(statement: ast.stmt) -> tuple[str, ast.AST, str]:
    """The running total that a statement keeps, if any; its work for one turn; and how to write it for all turns."""
    match statement:
        case ast.AugAssign(target=ast.Name(id=total), op=ast.Add(), value=term):
            return total, term, "{total} += ({work}).sum()"
        case ast.Assign(
            targets=[ast.Name(id=total)], value=ast.Call(func=ast.Name(id="max"), args=[ast.Name(id=so_far), term])
        ) if so_far == total:
            return total, term, "{total} = ({work}).max(initial={total})"
    return "", statement, "{work}"


def _is_elementwise(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        function = ast.unparse(node.func)
        return function in _ELEMENTWISE and len(node.args) == (2 if function in ("max", "min") else 1)
    return isinstance(node, _PLAIN + _VALUES)


def _turns_are_independent(index: str, work: list[ast.AST], totals: set[str]) -> bool:
    """No turn reads a variable that an earlier one set, or an element that another one writes."""
    unsettled, varying = totals.union(*(_names(each, ast.Store) for each in work)), {index}
    for each in work:
        read, written = _names(each, ast.Load), _names(each, ast.Store)
        if read & unsettled or not read & varying:
            return False
        unsettled -= written
        varying |= written
    elements = [node for each in work for node in ast.walk(each) if isinstance(node, ast.Subscript)]
    return all(
        _names(stored.slice, ast.Load) & varying and ast.unparse(other) == ast.unparse(stored)
        for stored in elements
        for other in elements
        if isinstance(stored.ctx, ast.Store) and ast.unparse(other.value) == ast.unparse(stored.value)
    )


def _names(tree: ast.AST, use: type) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, use)}
