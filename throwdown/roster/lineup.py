"""From what a caller lists as players to entrants, each with a name of its own."""

import copy
import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from throwdown.game.entrant import Entrant, FactoryEntrant
from throwdown.game.player import Player
from throwdown.game.rules import Rules, RulesLike, parse_rules
from throwdown.roster.lookup import at_path, by_spec, is_group
from throwdown.support.errors import InputError

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

PlayerLike = str | os.PathLike[str] | Entrant | Callable[[], Player]
"""A name, group, path or URL; an entrant; a `Player` subclass, or any function that makes players."""
Players = PlayerLike | Iterable[PlayerLike]

MAX_NAME_LENGTH = 200


def resolve(players: Players, rules: RulesLike, options: "LoadOptions | None" = None) -> list[Entrant]:
    """Every entrant named, checked against the rules. A group adds only those not listed otherwise."""
    rules = parse_rules(rules)
    listed = [players] if isinstance(players, str) or not isinstance(players, Iterable) else players
    found = [(is_group(player), entrant) for player in listed for entrant in _expand(player, rules, options)]
    present = {(entrant.format, entrant.name) for from_group, entrant in found if not from_group}
    entrants = []
    for from_group, entrant in found:
        if not (from_group and (entrant.format, entrant.name) in present):
            present.add((entrant.format, entrant.name))
            entrant.check_rules(rules)
            entrants.append(entrant)
    return told_apart(entrants)


def resolve_one(player: PlayerLike, rules: RulesLike, options: "LoadOptions | None" = None) -> Entrant:
    entrants = resolve([player], rules, options)
    if len(entrants) > 1:
        names = ", ".join(entrant.name for entrant in entrants[:4]) + (", ..." if len(entrants) > 4 else "")
        raise InputError(f'"{player}" stands for {len(entrants)} players ({names}), but one is needed here')
    return entrants[0]


def told_apart(entrants: list[Entrant]) -> list[Entrant]:
    """The same entrants, with namesakes renamed `name (its_file.py)`, or failing that `name (2)`, `name (3)`..."""
    files: dict[str, set[Path | None]] = defaultdict(set)
    for entrant in entrants:
        files[entrant.name].add(_file_of(entrant))
    wanted = [_name_among(entrant, files[entrant.name])[:MAX_NAME_LENGTH] for entrant in entrants]
    reserved = set(wanted)
    named: dict[str, Entrant] = {}
    for entrant, stem in zip(entrants, wanted, strict=True):
        name, number = stem, 1
        while name in named or (number > 1 and name in reserved):
            number += 1
            name = f"{stem} ({number})"
        named[name] = entrant if name == entrant.name else copy.copy(entrant)
        named[name].name = name
    return list(named.values())


def _file_of(entrant: Entrant) -> Path | None:
    return getattr(entrant, "path", None)


def _name_among(entrant: Entrant, namesakes_files: set[Path | None]) -> str:
    """Unlike a number, a file's name says whose entry it is, and does not shift when another namesake enters."""
    file = _file_of(entrant)
    if file is None or not (others := namesakes_files - {file}):
        return entrant.name
    depth = 1
    while any(other and other.parts[-depth:] == file.parts[-depth:] for other in others):
        depth += 1
    return f"{entrant.name} ({Path(*file.parts[-depth:])})"


def _expand(player: PlayerLike, rules: Rules, options: "LoadOptions | None") -> list[Entrant]:
    if isinstance(player, Entrant):
        return [player]
    if isinstance(player, str):
        return by_spec(player, rules, options)
    if isinstance(player, os.PathLike):
        return at_path(Path(player), options)
    if isinstance(player, Player):
        kind = type(player).__name__
        raise InputError(f"every match needs a fresh player: pass `lambda: {kind}(...)`, not an instance")
    if not callable(player):
        raise InputError(f"{player!r} is not a player's name or path, a Player subclass or a factory")
    return [FactoryEntrant(player)]
