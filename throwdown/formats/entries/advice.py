"""What a user can do about an entry's error."""

import re
import shlex

from throwdown.formats.entries.hosts.modules import PACKAGE
from throwdown.formats.entries.interpreters import OtherPython

_MISSING_MODULE = re.compile(r"ModuleNotFoundError: No module named '([\w.]+)")
# How code for NumPy 1 fails on NumPy 2.
_OLD_NUMPY = re.compile(
    r"(?:Attribute|Import|Overflow|Type|Value)Error: "
    r".*(?:module 'numpy|from 'numpy|'numpy\.\w+' object has no attribute|NumPy 2|0-dimensional arrays"
    r"|too large to convert to C|out of bounds for u?int|array element with a sequence|Unable to avoid copy)"
)
# Modules that entries often import, with their packages. Any other may just as well be a file of the entrant's.
_LIBRARIES = {"sklearn": "scikit-learn", "yaml": "pyyaml"} | {
    name: name
    for name in (
        *("catboost", "jax", "keras", "lightgbm", "matplotlib", "numba", "numpy", "pandas", "pydash", "scipy"),
        *("statsmodels", "tensorflow", "torch", "tqdm", "xgboost"),
    )
}


def advice_for(reason: str, python: OtherPython | None = None) -> str:
    """A line to add to a forfeit's reason if there is a known remedy; otherwise `""`.

    Args:
        reason: The error, as `describe_error` words it.
        python: What ran the entry, if that was not Throwdown's own Python.
    """
    if missing := _MISSING_MODULE.match(reason):
        return f"\nNote: {_missing_module_advice(missing[1], python)}"
    if reason.startswith("FileNotFoundError"):
        return "\nNote: if that file is the entry's own, put it beside the entry, and have a string in its code name it"
    if _OLD_NUMPY.match(reason) and not (python and python.has_numpy_1):
        return f"\nNote: if it was written for NumPy 1, {_install('that', 'numpy<2', python)}"
    return ""


def _missing_module_advice(module: str, python: OtherPython | None) -> str:
    top, _, inner = module.partition(".")
    if top in _LIBRARIES:
        return f"it needs another version of {top}" if inner else _install(top, _LIBRARIES[top], python)
    own_file = f"the entry's own file {module.removeprefix(f'{PACKAGE}.').replace('.', '/')}.py is missing"
    if top == PACKAGE:
        return f"{own_file}; put it beside the entry"
    return f"{own_file}; put it beside the entry. Or if {top} is a library, {_install(top, '', python)}"


def _install(what: str, package: str, python: OtherPython | None) -> str:
    if python is None:
        return f"run it with a Python environment that has {what} (for Kaggle entries, see requirements-kaggle.txt)"
    command = f": {shlex.join([python.executable, '-m', 'pip', 'install', package])}" if package else ""
    return f"install {what} into the Python environment that runs it{command}"
