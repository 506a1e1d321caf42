"""What the Python 3 formats share."""

import contextlib
import re
import sys
from types import CodeType, ModuleType
from typing import Any

from throwdown.formats.entry_files import EntryFiles
from throwdown.formats.format import Format, Launch, Unpacked
from throwdown.formats.referenced_paths import python_imports
from throwdown.formats.source import Source

# Entries load as modules of this package, so that relative imports work and no library is displaced.
PACKAGE = "throwdown_entry"

# Slow to import, and safe to fork once imported (TensorFlow and JAX are not).
_SLOW_LIBRARIES = {"lightgbm", "matplotlib", "numba", "pandas", "scipy", "sklearn", "torch", "xgboost"}


class PythonFormat(Format):
    language = "python"

    def prepare(self, entry_files: EntryFiles, class_name: str) -> Launch:
        modules = {module for source in python_sources(entry_files) for module in python_imports(source)}
        return Launch(libraries=tuple(sorted(name for name in modules if _is_slow(name))))


def python_sources(entry_files: EntryFiles) -> list[Source]:
    return [source for source in entry_files.sources() if source.language == "python"]


def _is_slow(module: str) -> bool:
    return module.split(".")[0] in _SLOW_LIBRARIES or module.startswith("throwdown.agents")


def top_level_functions(source: Source) -> list[tuple[str, list[str]]]:
    """The name and parameter names of each function or named lambda that is not indented."""
    definitions = source.find_all(r"^(?:def[ \t]+(\w+)\s*\(([^)]*)|(\w+)[ \t]*=[ \t]*lambda\b([^:]*))")
    return [
        (name or lambda_name, _parameter_names(parameters or lambda_parameters))
        for name, parameters, lambda_name, lambda_parameters in definitions
    ]


def _parameter_names(parameters: str) -> list[str]:
    return re.findall(r"(?:^|,)\s*\**(\w+)", re.sub(r"\[[^][]*\]", "", parameters))


def run_module(entry: Unpacked) -> dict[str, Any]:
    """Run a file as an import would, and return its globals."""
    path, package = entry.path, ModuleType(PACKAGE)
    package.__path__ = [str(path.parent)]
    module = ModuleType(f"{PACKAGE}.{path.name.partition('.')[0]}")
    module.__file__, module.__package__ = str(path), PACKAGE
    sys.modules.update({PACKAGE: package, module.__name__: module})
    # A script that ends with `sys.exit()` or `unittest.main()` has defined its bot by then.
    with contextlib.suppress(SystemExit):
        exec(compile_entry(path.read_text("utf-8"), entry.traced_as), vars(module))
    return vars(module)


def compile_entry(text: str, filename: str) -> CodeType:
    try:
        return compile(text, filename, "exec", dont_inherit=True)
    except SyntaxError:
        # Saved from a notebook: `%%writefile agent.py`, `!pip install`.
        plain = re.sub(r"^(?:%%?|!)[a-zA-Z].*", "", text, flags=re.MULTILINE)
        return compile(plain, filename, "exec", dont_inherit=True)
