"""A digest of what decides how a Python object behaves: its code, closures, data, weights and files."""

import contextlib
import dis
import enum
import functools
import hashlib
import importlib.util
import logging
import os
import random
import sys
import types
from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from typing import Any

import numpy as np

from throwdown.support.own_modules import is_own_module

MAX_OBJECTS, MAX_PATH = 2_000_000, 1000
_PLAIN = (types.NoneType, types.EllipsisType, bool, int, float, complex, str, bytes, range)
_NO_PART_OF_PLAY = (random.Random, np.random.Generator, np.random.RandomState, logging.Logger)
_BOOKKEEPING = frozenset(
    ("__dict__", "__weakref__", "__module__", "__doc__", "__firstlineno__", "__slotnames__", "_abc_impl"),
)


def fingerprint_of(value: object, code_only: bool = False) -> str | None:
    """None if some part cannot be looked into, such as a socket. Installed code counts by its name and version.

    `code_only` leaves out what its functions may keep records in: files, attributes, and outer lists, dicts and sets.
    """
    digest, seen, waiting = hashlib.blake2b(digest_size=16), dict[int, tuple[int, Any]](), [value]
    # Whatever a user's object raises when it is asked for its state means that it cannot be known.
    with contextlib.suppress(Exception):
        while waiting and len(seen) < MAX_OBJECTS:
            each = waiting.pop()
            if type(each) in _PLAIN:
                digest.update(each if isinstance(each, bytes) else ascii(each).encode() + b";")
                if isinstance(each, str) and not code_only:
                    digest.update(_file_digest(each))
            elif id(each) in seen and type(each) is not tuple:
                digest.update(b"again %d;" % seen[id(each)][0])
            else:
                if type(each) is not tuple:
                    seen[id(each)] = len(seen), each
                parts = list(_parts(each, code_only))
                waiting += [*parts, len(parts), type(each).__name__]
        return None if waiting else digest.hexdigest()
    return None


def _parts(value: Any, code_only: bool) -> Iterator[Any]:
    if isinstance(value, types.ModuleType):
        yield from _name_and_version(value.__name__)
    elif isinstance(value, type | types.FunctionType) and _is_installed(value):
        yield from (value.__qualname__, *_name_and_version(value.__module__))
    elif isinstance(value, type):
        yield from (value.__name__, value.__bases__)
        yield from (item for item in vars(value).items() if item[0] not in _BOOKKEEPING and not _is_generated(item[0]))
    elif isinstance(value, types.FunctionType):
        yield from (value.__code__, value.__defaults__, value.__kwdefaults__)
        yield from (each for each in _reached(value) if not (code_only and isinstance(each, list | dict | set)))
        yield from _imported_inside(value.__code__)
        if not code_only:
            yield from (*vars(value).items(), *_named_outside(value.__code__))
    elif isinstance(value, types.CodeType):
        # Not its file or line numbers, which change whenever a notebook's cell is run again.
        yield from (value.co_code, value.co_consts, value.co_names, value.co_varnames)
    elif isinstance(value, staticmethod | classmethod | property | functools.cached_property):
        yield from (getattr(value, name, None) for name in ("__func__", "fget", "func"))
    elif isinstance(value, types.MethodType):
        yield from (value.__func__, value.__self__)
    elif isinstance(value, _NO_PART_OF_PLAY):
        yield type(value)
    elif type(value) in (list, tuple):
        yield from value
    elif type(value) in (dict, types.MappingProxyType):
        yield from value.items()
    elif isinstance(value, Set):
        yield from sorted(value, key=repr)
    else:
        yield from _state(value)


def _state(value: Any) -> Iterator[Any]:
    if hasattr(value, "detach") and hasattr(value, "requires_grad"):
        value = value.detach().cpu().double().numpy()
    if isinstance(value, np.ndarray) and value.dtype != object:
        yield from (value.shape, str(value.dtype), value.tobytes())
    elif isinstance(value, enum.Enum):
        yield from (type(value).__qualname__, value.name, value.value)
    elif isinstance(value, os.PathLike):
        yield os.fspath(value)
    elif hasattr(value, "__wrapped__") and callable(value) and _is_installed(type(value)):
        yield value.__wrapped__
    elif hasattr(value, "get_env") and hasattr(value, "policy"):
        # Of a Stable-Baselines3 model, the rest is its logs, its buffers and its environment.
        yield from (type(value), value.policy, getattr(value.get_vec_normalize_env(), "obs_rms", None))
    elif hasattr(value, "state_dict") and hasattr(value, "children"):
        yield type(value)
        yield from (item for item in vars(value).items() if item[0] not in ("optimizer", "training", "action_dist"))
    elif isinstance(reduced := value.__reduce_ex__(4), str):
        yield reduced
    else:
        yield from (list(part) if isinstance(part, Iterator) else part for part in reduced)


def _reached(function: types.FunctionType) -> Iterator[Any]:
    """What its closure holds, the globals that it names, and of the user's modules, the attributes that it may read."""
    names = [name for code in _with_nested(function.__code__) for name in code.co_names]
    found = _named(names, function.__globals__)
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):
            found.append(cell.cell_contents)
    modules = set()
    for each in found:
        yield each
        if isinstance(each, types.ModuleType) and each not in modules and _is_users(each.__name__):
            modules.add(each)
            found += _named(names, vars(each))


def _with_nested(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _with_nested(constant)


def _imported_inside(code: types.CodeType) -> Iterator[bytes]:
    """The user's modules that it imports as it runs. They count by their files, since they may not be loaded yet."""
    steps = (step for each in _with_nested(code) for step in dis.get_instructions(each))
    for name in (step.argval.partition(".")[0] for step in steps if step.opname == "IMPORT_NAME"):
        spec = importlib.util.find_spec(name) if name not in ("", "__main__") else None
        if spec and is_own_module(name, spec.origin):
            path = Path(str(spec.origin))
            files = sorted(path.parent.rglob("*.py")) if spec.submodule_search_locations else [path]
            yield from (file.read_bytes() for file in files)


def _named_outside(code: types.CodeType) -> Iterator[str | bytes]:
    """What its texts may name: a file beside its own, or an environment variable."""
    for each in _with_nested(code):
        for text in (constant for constant in each.co_consts if isinstance(constant, str)):
            if beside := _file_digest(os.path.join(Path(code.co_filename).parent, text)):  # noqa: PTH118
                yield beside
            if {"environ", "getenv"} & set(each.co_names) and text.isidentifier():
                yield os.environ.get(text, "")


def _file_digest(text: str) -> bytes:
    """Of the file that this names, if any. Stable-Baselines3 loads `model.zip` by the name `model`."""
    for name in (text, f"{text}.zip") if len(text) < MAX_PATH else ():
        if os.path.isfile(name):  # noqa: PTH113
            with Path(name).open("rb") as file:
                return hashlib.file_digest(file, "blake2b").digest()
    return b""


def _named(names: list[str], namespace: Mapping[str, Any]) -> list[Any]:
    return [namespace[name] for name in dict.fromkeys(names) if name in namespace]


def _is_generated(name: str) -> bool:
    """What `dataclasses` and `typing` add to a class, beside the methods that follow from it."""
    return name.startswith(("__dataclass_", "__annotat")) or name in ("__orig_bases__", "__parameters__")


def _is_installed(value: Any) -> bool:
    """A closure or a class that an installed function has made is not, since its arguments decide what it does."""
    if isinstance(value, type) and value.__module__ == "builtins":
        return True
    found: Any = sys.modules.get(value.__module__)
    for name in value.__qualname__.split("."):
        found = getattr(found, name, None)
    return getattr(found, "__func__", found) is value and not _is_users(value.__module__)


def _is_users(module: str) -> bool:
    return module == "__main__" or is_own_module(module, getattr(sys.modules.get(module), "__file__", None))


def _name_and_version(module: str) -> tuple[str, str]:
    package = module.partition(".")[0]
    # Throwdown's own players have versions of their own, and an upgrade need not replay everyone's matches.
    return module, "" if package == "throwdown" else str(getattr(sys.modules.get(package), "__version__", ""))
