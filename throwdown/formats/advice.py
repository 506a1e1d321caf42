"""What a user can do about an entry's error."""

import re

_REMEDY = "give --python an environment that has {} (for Kaggle entries, one made from requirements-kaggle.txt)"
_MISSING_MODULE = re.compile(r"ModuleNotFoundError: No module named '(\w+)")
# How code for NumPy 1 fails on NumPy 2.
_OLD_NUMPY = re.compile(
    r"(?:Attribute|Import|Overflow|Type|Value)Error: "
    r".*(?:module 'numpy|from 'numpy|'numpy\.\w+' object has no attribute|NumPy 2|0-dimensional arrays"
    r"|too large to convert to C|out of bounds for u?int|array element with a sequence|Unable to avoid copy)"
)


def advice_for(reason: str) -> str:
    """A line to add to a forfeit's reason if there is a known remedy; otherwise `""`."""
    if missing := _MISSING_MODULE.match(reason):
        return f"\nNote: {_REMEDY.format(missing[1])}"
    if _OLD_NUMPY.match(reason):
        return f"\nNote: if it was written for NumPy 1, {_REMEDY.format('that')}"
    return ""
