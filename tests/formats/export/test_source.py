"""Turning the product's modules into one plain script."""

import textwrap

import numpy as np
import pytest

import throwdown
from throwdown.formats.export.bundle import bundle
from throwdown.formats.export.plain import plain_python
from throwdown.formats.export.renaming import with_new_names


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
    "source",
    [
        'NAME = "size"  # size',
        'print("é size", NAME, f"size {NAME + 1} {other.size}", size=NAME)',
        "def NAME(other=NAME):\n    return NAME",
        "class NAME(Base):\n    pass",
        "def f(size=NAME):\n    return size, lambda: size",
        "def f():\n    for size in []:\n        yield size",
        "[size for size in other], (lambda size: size), NAME",
        "class C:\n    size = 1\n    twice = 2 * size\n\n    def f(self):\n        return NAME, self.size",
    ],
)
def test_renaming_touches_only_the_global(source):
    assert with_new_names(source.replace("NAME", "size"), {"size": "length"}) == source.replace("NAME", "length")


def test_what_only_looks_like_compiler_code_stays():
    source = 'HELP = """\n@kernel\nnp.uint32(1)\n"""\n{}def f(index):\n    return {}(index)'
    assert plain_python(source.format("@kernel\n", "np.uint32")) == source.format("", "int")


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
