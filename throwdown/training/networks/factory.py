"""Calling the class that `network.factory` names."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from throwdown.game.payoffs import PayoffTable
from throwdown.support.errors import unknown
from throwdown.support.files import shipped_folder
from throwdown.training.user_code.reference import UserCode, blaming

BUNDLED = {
    "memory": f"{shipped_folder('examples')}/networks/memory.py:MemoryNetwork",
    "memory-v2": f"{shipped_folder('examples')}/networks/memory_v2.py:MemoryNetworkV2",
}
"""The examples that stored runs and configs know by name."""
FIXED = "fixed/"
"""Starts the name of each of a module's arrays that is not trained, and so gets no noise in a snapshot."""


@dataclass(frozen=True)
class NetworkFactory:
    spec: str
    """`file.py:Class`, `package.module:Class`, or a name in `BUNDLED`. As `UserCode`, it brings its code with it."""
    options: dict[str, Any]

    def build(self, features: int, moves: int, payoffs: PayoffTable | None) -> Any:
        """`payoffs` goes to a class that has a parameter of that name. It is filled out to a square, with zeros."""
        payoffs = payoffs and tuple(
            (*row, *[0.0] * (moves - len(row))) for row in (*payoffs, *[()] * (moves - len(payoffs)))
        )
        factory = UserCode.of(BUNDLED.get(self.spec.lower(), self.spec)).load("network")
        require_options(self.spec, factory, self.options, given=2)
        table = {"payoffs": payoffs} if "payoffs" in inspect.signature(factory).parameters else {}
        with blaming(self.spec, "while it was made"):
            return factory(features, moves, **table, **self.options)


def require_options(spec: str, function: Callable[..., Any], options: dict[str, Any], given: int) -> None:
    """Refuse an option that the function does not take after the `given` arguments that come first."""
    parameters = inspect.signature(function).parameters
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    choices = [name for name in list(parameters)[given:] if name != "payoffs"]
    if not takes_any and (strangers := [key for key in options if key not in choices]):
        raise unknown("option", strangers[0], choices, f"of {spec}")
