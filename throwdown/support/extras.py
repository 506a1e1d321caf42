"""Importing what only an extra installs."""

import importlib
from types import ModuleType

from throwdown.support.errors import InputError


def import_extra(module: str, extra: str, subject: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(f"{subject} needs {module}; install it with: pip install 'throwdown[{extra}]'") from error
