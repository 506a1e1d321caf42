"""A class or function of the user's that a config names, such as a network or a loss."""

import contextlib
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

from throwdown.support.errors import InputError, unknown
from throwdown.training.user_code.source_files import Sources, import_module, read_module, read_with_imports, run_file

CODE_KEYS = ("network.factory", "ppo.loss")
"""The config's keys that name code. A run stores their files, and takes them to other machines."""


class UserCode(str):
    """The text `file.py:Name` or `package.module:Name`, which is all that is compared, or written in a config.

    It also carries the code, wherever it is copied or pickled: the object, if one was given, or the files once read.
    """

    target: Callable[..., Any] | None = None
    sources: Sources | None = None

    @classmethod
    def of(cls, value: Any) -> "UserCode":
        """From such a text, or from the class or function itself."""
        if not callable(value):
            return value if isinstance(value, cls) else cls(value)
        named = getattr(value, "func", value)
        code = cls(f"{named.__module__}:{getattr(named, '__qualname__', type(named).__qualname__)}")
        code.target = value
        return code

    @property
    def place(self) -> str:
        return self.rpartition(":")[0]

    @property
    def name(self) -> str:
        return self.rpartition(":")[2]

    @property
    def file(self) -> Path | None:
        is_file = self.target is None and self.place.lower().endswith(".py")
        # Unlike `Path`'s method, this raises nothing for an unknown user.
        return Path(os.path.expanduser(self.place)) if is_file else None  # noqa: PTH111

    @property
    def is_importable(self) -> bool:
        """Whether its text alone leads another process to the same code."""
        if self.place == "__main__" or "<" in self.name:
            return False
        return self.target is None or self.target is getattr(sys.modules.get(self.place), self.name, None)

    def read(self, copies: Path | None = None) -> "UserCode":
        """Its equal, which needs none of the user's files. Those that have gone are taken from the folder `copies`."""
        if self.sources is not None:
            return self
        code = UserCode(self)
        code.target = self.target
        if self.file:
            code.sources = read_with_imports(self.file.parent, self.file.name, copies)
        elif self.is_importable:
            code.sources = read_module(self.place, copies)
        elif self.target is None:
            code.target = getattr(sys.modules[self.place], self.name, None) if self.place == "__main__" else None
            if not callable(code.target):
                raise InputError(
                    f"{self} was defined in a notebook or script; give it again from there, "
                    f"or put it in a file and name it as file.py:{self.name.rpartition('.')[2]}"
                )
        return code

    def load(self, kind: str) -> Callable[..., Any]:
        """The class or function. `kind` is what messages call it: a network, or a loss."""
        if self.target is not None:
            return self.target
        if not self.place or not self.name:
            raise InputError(f'a {kind} must be named as file.py:Name or package.module:Name, not "{self}"')
        with blaming(self, "while it was imported", kind):
            if self.file:
                module = run_file(self.file, self.read().sources or {})
            else:
                module = import_module(self.place, self.sources or {})
        if not callable(found := getattr(module, self.name, None)):
            own = [key for key, each in vars(module).items() if getattr(each, "__module__", "") == module.__name__]
            raise unknown("class" if kind == "network" else "function", self.name, own, f"in {self.place}")
        return found


yaml.SafeDumper.add_representer(UserCode, lambda dumper, code: dumper.represent_str(str(code)))


def text_or_code(value: Any) -> Any:
    """A class or function as `UserCode`; anything else as it is."""
    return UserCode.of(value) if callable(value) else value


def object_or_text(text: str) -> Any:
    """The reverse of `text_or_code`."""
    return text.target if isinstance(text, UserCode) and text.target is not None else text


@contextlib.contextmanager
def blaming(spec: str, when: str, kind: str = "network") -> Iterator[None]:
    """Turn an error in the user's code into a short message, with the last line of theirs that it passed."""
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
        raise InputError(f"the {kind} {spec} failed {when}{line}: {type(error).__name__}: {cause}") from error
