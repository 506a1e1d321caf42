"""Running a Python entry's file."""

from __future__ import annotations

import contextlib
import re
import sys
from types import CodeType, ModuleType
from typing import Any

from throwdown.formats.entries.hosts.adapter import Unpacked

# Entries load as modules of this package, so that relative imports work and no library is displaced.
PACKAGE = "throwdown_entry"


def run_module(entry: Unpacked, text: str | None = None) -> dict[str, Any]:
    """Run a file, or `text` in its place, as an import would, and return its globals."""
    path, package = entry.path, ModuleType(PACKAGE)
    package.__path__ = [str(path.parent)]
    module = ModuleType(f"{PACKAGE}.{path.name.partition('.')[0]}")
    module.__file__, module.__package__ = str(path), PACKAGE
    sys.modules.update({PACKAGE: package, module.__name__: module})
    # A script that ends with `sys.exit()` or `unittest.main()` has defined its bot by then.
    with contextlib.suppress(SystemExit):
        exec(compile_entry(path.read_text("utf-8") if text is None else text, entry.traced_as), vars(module))
    return vars(module)


def compile_entry(text: str, filename: str) -> CodeType:
    try:
        return compile(text, filename, "exec", dont_inherit=True)
    except SyntaxError:
        # Saved from a notebook: `%%writefile agent.py`, `!pip install`.
        plain = re.sub(r"^(?:%%?|!)[a-zA-Z].*", "", text, flags=re.MULTILINE)
        return compile(plain, filename, "exec", dont_inherit=True)
