"""Which classes of a file are players, judged from their declarations."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Declaration:
    name: str
    bases: tuple[str, ...]
    chooses: bool
    """Whether its own body defines `choose`, or what its format has for that."""

    @property
    def base_names(self) -> set[str]:
        """Its bases without their modules."""
        return {base.rpartition(".")[2] for base in self.bases}


def player_classes(own: list[Declaration], imported: Iterable[Declaration], roots: set[str]) -> list[str]:
    """Those of `own` that descend from a root, apart from bases that leave `choose` to their subclasses."""
    everything = [*imported, *own]
    players = _descendants(everything, roots)
    choosers = _descendants(everything, {declared.name for declared in everything if declared.chooses})
    bases = {base for declared in everything for base in declared.base_names}
    names = dict.fromkeys(declared.name for declared in own if declared.name not in roots)
    return [name for name in names if name in players and (name in choosers or name not in bases)]


def public_first(names: list[str]) -> list[str]:
    """Names with a leading underscore count only if there are no others."""
    return [name for name in names if not name.startswith("_")] or names


def _descendants(declarations: list[Declaration], ancestors: set[str]) -> set[str]:
    family = set(ancestors)
    while children := {each.name for each in declarations if family.intersection(each.base_names)} - family:
        family |= children
    return family
