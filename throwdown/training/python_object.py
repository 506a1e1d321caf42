"""The names under which `config.py` knows `user_code`."""

from types import SimpleNamespace

from throwdown.training.user_code import object_or_text, text_or_code

PythonObject = SimpleNamespace(of=text_or_code)

__all__ = ["PythonObject", "object_or_text"]
