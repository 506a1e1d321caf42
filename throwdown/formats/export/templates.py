"""The texts that exports in other languages are made from."""

import re
import textwrap
from pathlib import Path

from throwdown.agents.entrant import AgentEntrant
from throwdown.formats.entries.format import declared_moves
from throwdown.game.rules import Rules

_UNSAFE_IN_COMMENTS = re.compile(r"[^\w .,:=()+-]", re.ASCII)
_COMMENT_WIDTH = 110


def filled(template: str, **blanks: str) -> str:
    """A file in this folder, with each `@BLANK@` in it replaced."""
    text = (Path(__file__).parent / template).read_text("utf-8")
    return re.sub("@([A-Z]+)@", lambda blank: blanks[blank[1].lower()], text)


def heading(entrant: AgentEntrant, rules: Rules, name: str) -> str:
    """An export's first sentence. A game file's name is the user's text, so only what is safe in a comment stays."""
    guard = "off" if entrant.max_loss is None or not rules.has_guard else f"{entrant.max_loss:g}"
    spec = _UNSAFE_IN_COMMENTS.sub("_", rules.spec)
    return f"{name} is an agent trained with Throwdown (MIT licence), for the rules {spec} with max_loss={guard}."


def as_comment(text: str, margin: str) -> str:
    return f"\n{margin}".join(textwrap.wrap(text, _COMMENT_WIDTH, break_on_hyphens=False))


def declaration(rules: Rules) -> str:
    """The words by which Throwdown's own referee knows which game an entry plays."""
    return f"Throwdown moves: {','.join(declared_moves(rules))};"


def c_escaped(text: str) -> str:
    """What goes between the quotes of a C string. Two question marks could begin a trigraph."""
    return re.sub(rb'[^ -~]|["\\?]', lambda byte: b"\\%03o" % ord(byte[0]), text.encode()).decode()
