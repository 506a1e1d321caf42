"""What a network gives back. docs/bring-a-network.md describes the rest of the interface."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, Self

if TYPE_CHECKING:
    from torch import Tensor


class _StandardHeads(NamedTuple):
    policy: "Tensor"
    value: "Tensor"
    forecast: "Tensor | None" = None


class Output(_StandardHeads):
    """What a network gives for features of (rounds, matches, features). It unpacks into its first three.

    Args:
        policy: Logits of its move: (rounds, matches, moves).
        value: The reward a round to come: (rounds, matches).
        forecast: Logits of the opponent's move: (rounds, matches, moves).
        extras: More tensors of (rounds, matches, ...) by name, for a loss of your own.
    """

    extras: Mapping[str, "Tensor"] = MappingProxyType({})

    def __new__(
        cls,
        policy: "Tensor",
        value: "Tensor",
        forecast: "Tensor | None" = None,
        extras: Mapping[str, "Tensor"] | None = None,
    ) -> Self:
        output = super().__new__(cls, policy, value, forecast)
        if extras is not None:
            output.extras = dict(extras)
        return output

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**self._asdict() | dict[str, Any](extras=self.extras) | changes)
