"""Calling the class that `network.factory` names."""

import inspect
from dataclasses import dataclass, replace
from typing import Any

from throwdown.game.payoffs import PayoffTable
from throwdown.support.errors import unknown
from throwdown.training.user_code import UserCode, blaming

BUNDLED = {"memory": "throwdown.training.networks.memory:MemoryNetwork"}


@dataclass(frozen=True)
class NetworkFactory:
    spec: str
    """`file.py:Class`, `package.module:Class`, or a name in `BUNDLED`. As `UserCode`, it brings its code with it."""
    options: dict[str, Any]

    def with_source(self) -> "NetworkFactory":
        """Its equal, which no longer needs its file."""
        return replace(self, spec=UserCode.of(self.spec).read())

    def continuing(self, spec: str, options: dict[str, Any]) -> "NetworkFactory":
        """Its equal, with an earlier agent's options as defaults if that came from a class of the same name."""
        same_class = spec.rpartition(":")[2] == self.spec.rpartition(":")[2]
        return replace(self, options=options | self.options) if same_class else self

    def build(self, features: int, moves: int, payoffs: PayoffTable | None) -> Any:
        """`payoffs` goes to a class that has a parameter of that name."""
        factory = UserCode.of(BUNDLED.get(self.spec.lower(), self.spec)).load("network")
        parameters = inspect.signature(factory).parameters
        takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
        choices = [name for name in list(parameters)[2:] if name != "payoffs"]
        if not takes_any and (strangers := [key for key in self.options if key not in choices]):
            raise unknown("option", strangers[0], choices, f"of {self.spec}")
        table = {"payoffs": payoffs} if "payoffs" in parameters else {}
        with blaming(self.spec, "while it was made"):
            return factory(features, moves, **table, **self.options)
