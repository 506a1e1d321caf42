"""What the Python 3 formats share."""

import re
import warnings

from throwdown.formats.entries.contests.subclasses import Declaration
from throwdown.formats.entries.entry_files import EntryFiles, python_imports
from throwdown.formats.entries.format import Format, Launch
from throwdown.formats.entries.hosts import stand_in
from throwdown.formats.entries.hosts.modules import compile_entry
from throwdown.formats.entries.interpreters import OWN_PYTHON
from throwdown.formats.entries.source import Source

# Slow to import, and safe to fork once imported (TensorFlow and JAX are not).
_SLOW_LIBRARIES = {"axelrod", "lightgbm", "matplotlib", "numba", "pandas", "scipy", "sklearn", "torch", "xgboost"}
_STOOD_IN_FOR = {*stand_in.PACKAGES, *(f"{package}.{name}" for package in stand_in.PACKAGES for name in stand_in.NAMES)}


class PythonFormat(Format):
    language = "python"
    has_details = True

    def interpreter(self, main: str) -> str:
        return OWN_PYTHON

    def prepare(self, entry_files: EntryFiles, class_name: str) -> Launch:
        return Launch(adapter=self.adapter, libraries=tuple(sorted(filter(_is_slow, _imports(entry_files)))))


def needs_throwdown(entry_files: EntryFiles) -> bool:
    """Whether it imports more of Throwdown than another Python can be given a stand-in for."""
    return any(name.startswith("throwdown.") for name in _imports(entry_files) - _STOOD_IN_FOR)


def _imports(entry_files: EntryFiles) -> set[str]:
    return {module for source in python_sources(entry_files) for module in python_imports(source)}


def python_sources(entry_files: EntryFiles) -> list[Source]:
    return [source for source in entry_files.sources() if source.language == "python"]


def _is_slow(module: str) -> bool:
    return module.split(".")[0] in _SLOW_LIBRARIES or module.startswith("throwdown.agents")


def syntax_error(source: Source) -> str:
    """Why a file is not Python 3, or `""`."""
    if source.language == "python":
        try:
            with warnings.catch_warnings(action="ignore"):
                compile_entry(source.text, source.path.name)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return f"{type(error).__name__}: {error}"
    return ""


def declared_classes(source: Source, method: str) -> list[Declaration]:
    """The classes that are not indented, with their bases as written. `method` is the one that chooses a move."""
    classes = source.find_all(r"^class[ \t]+(\w+)\s*(?:\(([^)]*)\))?\s*:(.*(?:\n(?:[ \t].*)?$)*+)")
    return [
        Declaration(
            name,
            tuple(re.findall(r"([\w.]+)\s*(?:,|$)", bases)),
            re.search(rf"(?<!abstractmethod)\n\s+(?:def\s+{method}\b|{method}\s*=)", f"\n{body}") is not None,
        )
        for name, bases, body in classes
    ]


def top_level_functions(source: Source) -> list[tuple[str, list[str]]]:
    """The name and parameter names of each function or named lambda that is not indented."""
    definitions = source.find_all(r"^(?:def[ \t]+(\w+)\s*\(([^)]*)|(\w+)[ \t]*=[ \t]*lambda\b([^:]*))")
    return [
        (name or lambda_name, _parameter_names(parameters or lambda_parameters))
        for name, parameters, lambda_name, lambda_parameters in definitions
    ]


def _parameter_names(parameters: str) -> list[str]:
    return re.findall(r"(?:^|,)\s*\**(\w+)", re.sub(r"\[[^][]*\]", "", parameters))
