"""Which classes of a file are players, judged from their declarations."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Declaration:
    name: str
    bases: tuple[str, ...]
    chooses: bool
    """Whether its own body defines `choose`."""


def player_classes(own: list[Declaration], imported: Iterable[Declaration], roots: set[str]) -> list[str]:
    """Those of `own` that descend from a root, apart from bases that leave `choose` to their subclasses."""
    everything = [*imported, *own]
    players = _descendants(everything, roots)
    choosers = _descendants(everything, {declared.name for declared in everything if declared.chooses})
    bases = {base for declared in everything for base in declared.bases}
    names = dict.fromkeys(declared.name for declared in own if declared.name not in roots)
    return [name for name in names if name in players and (name in choosers or name not in bases)]


def _descendants(declarations: list[Declaration], ancestors: set[str]) -> set[str]:
    family = set(ancestors)
    while children := {each.name for each in declarations if family.intersection(each.bases)} - family:
        family |= children
    return family
