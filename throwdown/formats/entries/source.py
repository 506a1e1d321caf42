"""An entry's text, for looking at without running it.

Regular expressions do the looking, because an entry must be recognised even if it does not parse here.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from throwdown.support.files import read_text

MAX_SOURCE_BYTES = 100_000_000

LANGUAGES = {
    ".py": "python",
    ".rb": "ruby",
    ".cs": "c#",
    **dict.fromkeys((".js", ".cjs", ".mjs"), "javascript"),
    **dict.fromkeys((".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"), "c"),
}

_STRING = r"""(?P<string>"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')"""
_COMMENTS = {
    "python": r"""#[^\n]*|\"\"\".*?\"\"\"|'''.*?'''""",
    "ruby": r"#[^\n]*|^=begin\b.*?^=end\b|^__END__$.*",
}
_SLASH_COMMENTS = r"//[^\n]*|/\*.*?\*/"
# Longer than any path: most likely packed weights, in which anything can be found.
_LONGEST_STRING = 300
_AUTHOR = re.compile(r"^\W*(?:__author__\s*=|@author\b:?|author\s*:)[ \t]*(.+)", re.IGNORECASE | re.MULTILINE)


def language_of(name: str) -> str:
    """The language of a file of this name, or `""`."""
    return LANGUAGES.get(name[name.rfind(".") :].lower(), "")


@dataclass
class Source:
    path: Path
    language: str

    @cached_property
    def text(self) -> str:
        return read_text(self.path, MAX_SOURCE_BYTES)

    @cached_property
    def code(self) -> str:
        """The text without comments, docstrings and very long strings."""
        comments = _COMMENTS.get(self.language, _SLASH_COMMENTS)
        return re.sub(f"{comments}|{_STRING}", _short_string, self.text, flags=re.DOTALL | re.MULTILINE)

    @property
    def author(self) -> str:
        """Whoever a heading such as `# Author: ...` names."""
        found = _AUTHOR.search(self.text[:4000])
        return found[1].strip("\"'*/ \t")[:100] if found else ""

    def has(self, pattern: str) -> bool:
        return re.search(pattern, self.code, re.MULTILINE) is not None

    def find_all(self, pattern: str) -> list:
        return re.findall(pattern, self.code, re.MULTILINE)


def _short_string(found: re.Match[str]) -> str:
    string = found["string"] or ""
    return string if len(string) <= _LONGEST_STRING else '""'
