"""Calling a Kaggle entry."""

from __future__ import annotations

import inspect
import operator
import time
from typing import Any

from throwdown.formats.entries.hosts import kaggle_library
from throwdown.formats.entries.hosts.adapter import Adapter, Unpacked, Unplayable, invalid
from throwdown.formats.entries.hosts.kaggle_library import Struct
from throwdown.formats.entries.hosts.modules import run_module

# Where Kaggle unpacks a submission and its data files.
AGENT_FOLDER = "/kaggle_simulations/agent"
MOVE_SECONDS, OVERAGE_SECONDS = 1, 60


class KaggleAdapter(Adapter):
    def __init__(self, entry: Unpacked) -> None:
        super().__init__(entry)
        game = entry.setup["game"]
        # In Dynamite it is told, and may throw, only the classic moves.
        self.signs, self.payoffs = entry.letters("RPS"), game["payoffs"]
        self.their_signs = self.signs if game["is_symmetric"] else entry.setup["other_game"]["letters"]
        kaggle_library.install(len(self.signs))
        names = run_module(entry, entry.path.read_text("utf-8").replace(AGENT_FOLDER, "."))
        callables = [name for name, value in names.items() if callable(value)]
        if not callables:
            raise Unplayable("it defines no function")
        self.plays, self.agent = callables[-1], names[callables[-1]]
        self.argument_count = _argument_count(self.agent)
        on_kaggle = min(self.agent.__code__.co_argcount, 2) if hasattr(self.agent, "__code__") else 2
        if on_kaggle != self.argument_count:
            self.warnings["arguments"] = f"Kaggle would give it {on_kaggle} arguments, not {self.argument_count}"
        self.observed = {"remainingOverageTime": OVERAGE_SECONDS, "step": 0, "reward": 0}
        self.overage = 0.0
        rules = entry.setup["rules"]
        self.configuration = Struct(
            # Kaggle counts the state before the first round as a step.
            episodeSteps=rules["rounds"] + 1,
            actTimeout=MOVE_SECONDS,
            agentTimeout=60,
            runTimeout=1200,
            signs=len(self.signs),
            tieRewardThreshold=rules["margin"],
        )
        if not game["has_classic_moves"]:
            # Kaggle has one game for each number of signs, so it need not say which.
            self.configuration = Struct(self.configuration, payoffs=self.payoffs)

    def choose(self) -> str:
        began = time.monotonic()
        answer = self.agent(*(Struct(self.observed), self.configuration)[: self.argument_count])
        self.overage += max(time.monotonic() - began - MOVE_SECONDS, 0)
        if self.overage > OVERAGE_SECONDS:
            self.warnings["time"] = f"Kaggle allows {MOVE_SECONDS} s a move, and {OVERAGE_SECONDS} s more in a match"
        if answer is None:
            # Kaggle fills in the default action.
            return self.signs[0]
        try:
            sign = operator.index(answer)
        except TypeError:
            return invalid(answer)
        if type(answer).__name__ in ("bool", "bool_") or not 0 <= sign < len(self.signs):
            return invalid(answer)
        if not isinstance(answer, int):
            kind = f"{type(answer).__module__}.{type(answer).__name__}"
            self.warnings["type"] = f"it answers with a {kind}; Kaggle rules NumPy integers invalid, so use int(...)"
        return self.signs[sign]

    def hear(self, mine: str, theirs: str, scores: str) -> None:
        self.observed["step"] += 1
        self.observed["reward"] += self.payoffs[self.signs.index(mine)][self.their_signs.index(theirs)]
        self.observed["lastOpponentAction"] = self.their_signs.index(theirs)


def _argument_count(agent: Any) -> int:
    """As many as a wrapper itself takes, as on Kaggle. One that takes any number gets what it passes them on to."""
    try:
        kinds = [parameter.kind for parameter in inspect.signature(agent, follow_wrapped=False).parameters.values()]
    except ValueError:
        kinds = [inspect.Parameter.VAR_POSITIONAL]
    named = min(sum(kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD for kind in kinds), 2)
    if inspect.Parameter.VAR_POSITIONAL not in kinds:
        return named
    return max(named, _argument_count(agent.__wrapped__)) if hasattr(agent, "__wrapped__") else 2
