"""Turning the product's modules into one plain script."""

import textwrap

import numpy as np
import pytest

import throwdown
from throwdown.formats.export.bundle import bundle
from throwdown.formats.export.plain import plain_python


def test_modules_that_use_the_same_names_stay_apart(tmp_path, monkeypatch):
    modules = {
        "left": "SIZE = 1\ndef _own():\n    return SIZE\ndef left():\n    return _own()\ndef unused():\n    pass\n",
        "right": "import math\n# Why two.\nSIZE = 2\ndef _own():\n    return math.factorial(SIZE + 1)\n",
        "data": "DATA = 0\n",
        "main": "from throwdown.data import DATA\nfrom throwdown.left import left\n"
        "from throwdown.right import SIZE, _own as right\ndef main():\n    return left(), right(), SIZE, DATA\n",
    }
    for name, text in modules.items():
        (tmp_path / f"{name}.py").write_text(text)
    monkeypatch.setattr(throwdown, "__path__", [*throwdown.__path__, str(tmp_path)])
    script, names = bundle("throwdown.main", {"main": "left"}, last="throwdown.data"), {"DATA": 9}
    exec(script, names)
    assert names["left"]() == (1, 6, 2, 9)
    assert "# Why two." in script and "unused" not in script


@pytest.mark.parametrize(
    ("body", "stays_a_loop"),
    [
        ("a[i] = max(a[i] * b[i + 1], 5)", False),
        ("term = np.sqrt(a[i])\ntotal += term * b[i]", False),
        ("total = max(total, a[i] - b[i])", False),
        ("total += 1", True),
        ("total += a[i]\nb[i] = total", True),
        ("total = total * 2 + a[i]", True),
        ("a[i + 1] = a[i] + 1", True),
        ("a[0] = a[0] + b[i]", True),
        ("if a[i] > 2:\n    total += a[i]", True),
        ("total += float(a[i])", True),
    ],
)
def test_a_vector_kernel_gives_the_same_result_as_its_loop(body, stays_a_loop):
    loop = textwrap.indent(body, " " * 8)
    source = f"@vector_kernel\ndef f(a, b):\n    total = 0.0\n    for i in range(4):\n{loop}\n    return total\n"

    def run(text):
        names, a, b = {"np": np, "vector_kernel": lambda f: f}, np.arange(5.0) ** 2, np.array([3.0, 1, 4, 1, 5])
        exec(text, names)
        return names["f"](a, b), a.tolist(), b.tolist()

    assert run(plain_python(source)) == run(source)
    assert ("for i" in plain_python(source)) == stays_a_loop
