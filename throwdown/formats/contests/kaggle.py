"""Kaggle's format: the file's last callable gets `(observation, configuration)` and answers 0, 1 or 2."""

import inspect
import operator
import re
import reprlib
from collections.abc import Callable
from typing import Any

from throwdown.formats.contests import kaggle_library
from throwdown.formats.contests.kaggle_library import Struct
from throwdown.formats.contests.python import PythonFormat, run_module, top_level_functions
from throwdown.formats.format import Likeness, Unpacked, as_classic
from throwdown.formats.source import Source
from throwdown.game.moves import MOVES, Move, Outcome
from throwdown.game.player import Forfeit, InvalidMove, Player

# Where Kaggle unpacks a submission and its data files.
AGENT_FOLDER = "/kaggle_simulations/agent"

_OBSERVED = r"(?:lastOpponentAction|step|signs)\b"


class KaggleFormat(PythonFormat):
    name = "kaggle"
    home_rules = "kaggle"

    def likeness(self, source: Source) -> Likeness:
        functions = top_level_functions(source)
        name, parameters = functions[-1] if functions else ("", [])
        if _is_for_fcc(source, functions):
            return Likeness.POSSIBLE
        if re.fullmatch(r"_*obs\w*,_*(?:conf|cfg)\w*", ",".join(parameters), re.IGNORECASE):
            return Likeness.CERTAIN
        if source.has(r"\blastOpponentAction\b"):
            return Likeness.CERTAIN if len(parameters) == 2 or "player" in dict(functions) else Likeness.LIKELY
        if source.has(r"\(\s*(?:self\s*,\s*)?_*obs\w*\s*,\s*_*conf\w*\s*\)\s*:"):
            return Likeness.LIKELY
        if not functions or len(parameters) > 2:
            return Likeness.NONE
        observes = parameters and (
            parameters[0].lstrip("_").startswith("obs") or source.has(rf"\b{parameters[0]}\W+step\b")
        )
        constant = len(parameters) == 2 and source.has(r"\breturn[ \t]+[012]\s*\Z")
        if name == "player" and (observes or constant):
            return Likeness.CERTAIN
        if observes or constant or "agent" in name.lower() or source.has(r"\.signs\b"):
            return Likeness.LIKELY
        return Likeness.POSSIBLE if len(parameters) == 2 else Likeness.NONE

    def load(self, entry: Unpacked) -> Player:
        kaggle_library.install()
        if AGENT_FOLDER in (text := entry.path.read_text("utf-8")):
            entry.path.write_text(text.replace(AGENT_FOLDER, "."), "utf-8")
        callables = [value for value in run_module(entry).values() if callable(value)]
        if not callables:
            raise Forfeit("it defines no function")
        return KagglePlayer(callables[-1])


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


class KagglePlayer(Player):
    def __init__(self, agent: Callable[..., Any]) -> None:
        self.agent = agent
        self.argument_count = _argument_count(agent)
        self.observed = {"remainingOverageTime": 60, "step": 0, "reward": 0}

    def start(self) -> None:
        rules = self.match.rules
        # Kaggle counts the state before the first round as a step.
        self.configuration = Struct(
            episodeSteps=rules.rounds + 1,
            actTimeout=1,
            agentTimeout=60,
            runTimeout=1200,
            signs=3,
            tieRewardThreshold=rules.margin,
        )

    def choose(self) -> Move:
        answer = self.agent(*(Struct(self.observed), self.configuration)[: self.argument_count])
        try:
            sign = operator.index(answer)
        except TypeError:
            sign = -1
        if isinstance(answer, bool) or not 0 <= sign < 3:
            raise InvalidMove(reprlib.repr(answer))
        return MOVES[sign]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        self.observed["step"] += 1
        self.observed["reward"] += int(outcome)
        self.observed["lastOpponentAction"] = int(as_classic(you, them))


def _argument_count(agent: Callable[..., Any]) -> int:
    try:
        kinds = [parameter.kind for parameter in inspect.signature(agent).parameters.values()]
    except ValueError:
        return 2
    if inspect.Parameter.VAR_POSITIONAL in kinds:
        return 2
    return sum(kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD for kind in kinds)
