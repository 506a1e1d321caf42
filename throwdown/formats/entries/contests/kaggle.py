"""Kaggle's format: the file's last callable gets `(observation, configuration)` and answers with a move's number."""

import re

from throwdown.formats.entries.contests.python import PythonFormat, top_level_functions
from throwdown.formats.entries.format import Likeness
from throwdown.formats.entries.source import Source

_OBSERVED = r"(?:lastOpponentAction|step|signs)\b"
_GIVES_A_SIGN = (
    r"\breturn[ \t]+[012][ \t]*$|%[ \t]*3\b|\b(?:randint|randrange|choice|integers)\([^\n]*\b[23]\b|\breward\b"
)


class KaggleFormat(PythonFormat):
    name = "kaggle"
    home_rules = "kaggle"
    plays_any_game = True
    adapter = "kaggle.KaggleAdapter"

    def likeness(self, source: Source) -> Likeness:
        functions = top_level_functions(source)
        name, parameters = functions[-1] if functions else ("", [])
        if _is_for_fcc(source, functions):
            return Likeness.POSSIBLE
        if re.fullmatch(r"_*obs\w*,_*(?:conf|cfg)\w*", ",".join(parameters), re.IGNORECASE):
            return Likeness.CERTAIN
        if source.has(r"\blastOpponentAction\b"):
            return Likeness.CERTAIN if len(parameters) == 2 or "player" in dict(functions) else Likeness.LIKELY
        if source.has(r"[(,]\s*_*obs\w*\s*,\s*_*conf\w*\s*\)\s*:"):
            return Likeness.LIKELY
        if not functions or len(parameters) > 2 or (parameters and _is_a_history(source, parameters[0])):
            return Likeness.NONE
        observes = parameters and (
            parameters[0].lstrip("_").startswith("obs") or source.has(rf"\b{parameters[0]}\W+step\b")
        )
        constant = len(parameters) == 2 and source.has(r"\breturn[ \t]+[012]\s*\Z")
        if name == "player" and (observes or constant):
            return Likeness.CERTAIN
        if observes or constant or "agent" in name.lower() or source.has(r"\.signs\b"):
            return Likeness.LIKELY
        return Likeness.POSSIBLE if len(parameters) == 2 and source.has(_GIVES_A_SIGN) else Likeness.NONE


def _is_a_history(source: Source, name: str) -> bool:
    """Whether an argument is used as a sequence of moves, which an observation is not."""
    if name.lstrip("_").startswith("obs") or source.has(rf"\b{name}(?:\.get)?\W+{_OBSERVED}"):
        return False
    as_sequence = rf"\b(?:len\(|not |if ){name}\b(?![.\[])|\b{name}(?:\[[-\d:]|\.(?:shape|count|endswith)\b)"
    return "hist" in name.lower() or source.has(as_sequence)


def _is_for_fcc(source: Source, functions: list[tuple[str, list[str]]]) -> bool:
    """Whether its `player` answers in letters, while its last function only looks like an agent."""
    if "player" not in dict(functions) or not source.has(r"""["'][RPS]+["']"""):
        return False
    name, parameters = functions[-1]
    if name == "player" and parameters:
        # It may well wrap a Kaggle agent, so what counts is whether its own argument is an observation.
        return not (source.has(rf"\b{parameters[0]}(?:\.get)?\W+{_OBSERVED}") or _player_needs_two_arguments(source))
    return not source.has(rf"""[."']{_OBSERVED}""")


def _player_needs_two_arguments(source: Source) -> bool:
    return source.has(r"^def[ \t]+player\s*\([^=,()]+,\s*\w[^=,()]*\)")
