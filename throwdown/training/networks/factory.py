"""Finding and calling the class that `network.factory` names."""

import contextlib
import importlib
import inspect
import os
import sys
import traceback
import types
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from throwdown.game.payoffs import PayoffTable
from throwdown.support.errors import InputError, unknown
from throwdown.support.files import read_text
from throwdown.training.python_object import PythonObject

BUNDLED = {"memory": "throwdown.training.networks.memory:MemoryNetwork"}
MAX_SOURCE_BYTES = 1_000_000


@dataclass(frozen=True)
class NetworkFactory:
    spec: str
    """`file.py:Class`, `package.module:Class`, or a name in `BUNDLED`."""
    options: dict[str, Any]
    source: str | None = None
    """The file's text, once it has been read."""

    @property
    def file(self) -> Path | None:
        where, _ = self._parts()
        is_file = where.lower().endswith(".py") and not isinstance(self.spec, PythonObject)
        # Unlike `Path`'s method, this raises nothing for an unknown user.
        return Path(os.path.expanduser(where)) if is_file else None  # noqa: PTH111

    def with_source(self) -> "NetworkFactory":
        """Its equal, which no longer needs its file. It imports no torch, so a wrong path is refused at once."""
        if self.source is not None or self.file is None:
            return self
        return replace(self, source=read_text(self.file, MAX_SOURCE_BYTES))

    def continuing(self, spec: str, options: dict[str, Any]) -> "NetworkFactory":
        """Its equal, with an earlier agent's options as defaults if that came from a class of the same name."""
        same_class = spec.rpartition(":")[2] == self.spec.rpartition(":")[2]
        return replace(self, options=options | self.options) if same_class else self

    def build(self, features: int, moves: int, payoffs: PayoffTable | None) -> Any:
        """`payoffs` goes to a class that has a parameter of that name."""
        factory = self._load()
        parameters = inspect.signature(factory).parameters
        takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
        choices = [name for name in list(parameters)[2:] if name != "payoffs"]
        if not takes_any and (strangers := [key for key in self.options if key not in choices]):
            raise unknown("option", strangers[0], choices, f"of {self.spec}")
        table = {"payoffs": payoffs} if "payoffs" in parameters else {}
        with blaming(self.spec, "while it was made"):
            return factory(features, moves, **table, **self.options)

    def _parts(self) -> tuple[str, str]:
        where, _, name = BUNDLED.get(self.spec.lower(), self.spec).rpartition(":")
        if not where or not name:
            forms = f"file.py:Class, package.module:Class or {', '.join(BUNDLED)}"
            raise InputError(f'network.factory must be {forms}, not "{self.spec}"')
        return where, name

    def _load(self) -> Callable[..., Any]:
        if isinstance(self.spec, PythonObject):
            return self.spec.target
        (where, name), source = self._parts(), self.with_source().source or ""
        with blaming(self.spec, "while it was imported"):
            module = _run_file(self.file, source) if self.file else importlib.import_module(where)
        if not callable(found := getattr(module, name, None)):
            own = [key for key, each in vars(module).items() if getattr(each, "__module__", "") == module.__name__]
            raise unknown("class", name, own, f"in {where}")
        return found


@contextlib.contextmanager
def blaming(spec: str, when: str) -> Iterator[None]:
    """Turn an error in the user's network into a short message, with the last line of theirs that it passed."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        module = spec.rpartition(":")[0]
        stem = Path(module).stem if module.lower().endswith(".py") else module.rpartition(".")[2]
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).stem == stem]
        line = f" at line {frames[-1].lineno}" if frames else ""
        cause = str(error).strip().partition("\n")[0][:300]
        raise InputError(f"the network {spec} failed {when}{line}: {type(error).__name__}: {cause}") from error


def _run_file(path: Path, source: str) -> types.ModuleType:
    module = sys.modules[f"throwdown_network_{path.stem}"] = types.ModuleType(f"throwdown_network_{path.stem}")
    module.__file__, folder = str(path), str(path.resolve().parent)
    # As for a script, the files beside it can be imported.
    sys.path.insert(0, folder)
    try:
        exec(compile(source, path, "exec"), vars(module))
    finally:
        sys.path.remove(folder)
    return module
