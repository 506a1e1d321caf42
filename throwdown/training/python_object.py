"""A class or function given in a config from Python."""

from collections.abc import Callable
from typing import Any

import yaml


class PythonObject(str):
    """It is stored and compared as the text `module:Name`, and carries the object itself while the process lives."""

    target: Callable[..., Any]

    @classmethod
    def of(cls, value: Any) -> Any:
        """Anything that cannot be called is left as it is."""
        if not callable(value):
            return value
        named = getattr(value, "func", value)
        text = cls(f"{named.__module__}:{getattr(named, '__qualname__', type(named).__qualname__)}")
        text.target = value
        return text


def object_or_text(text: str) -> Any:
    return text.target if isinstance(text, PythonObject) else text


yaml.SafeDumper.add_representer(PythonObject, lambda dumper, text: dumper.represent_str(str(text)))
