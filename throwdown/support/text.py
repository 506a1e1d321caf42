"""Other people's text, made safe to show."""

import unicodedata

# Controls, marks that reorder or hide text, halves of surrogate pairs, and line and paragraph separators.
_UNSAFE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def safe(text: object, lines: bool = False) -> str:
    """Text with whatever a terminal would act on spelt out; with `lines`, line breaks stay."""
    if (plain := str(text)).isprintable():
        return plain
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in _UNSAFE_CATEGORIES and not (lines and character == "\n")
        else character
        for character in plain
    )
