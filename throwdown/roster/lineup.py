"""From what a caller lists as players to entrants, each with a name of its own."""

import copy
import inspect
import itertools
import numbers
import os
import re
import reprlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from throwdown.game.entrant import Entrant, FactoryEntrant
from throwdown.game.player import Player
from throwdown.game.rules import Rules, RulesLike, parse_rules
from throwdown.roster.lookup import at_path, by_spec, from_axelrod, is_group, trained_rules
from throwdown.roster.trained import policy_entrant
from throwdown.support.errors import InputError, option

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

PlayerLike = str | os.PathLike[str] | Entrant | Callable[[], Player]
"""A name, group, path or URL; an entrant, agent or model; a `Player` subclass, or a function that makes players."""
Players = PlayerLike | Mapping[Any, Any] | Iterable[PlayerLike | Mapping[Any, Any]]
"""One player or several. A dict gives names to players, `{"mine": MyBot}`, or weights, `{"rock": 3, "fcc": 1}`."""

MAX_NAME_LENGTH = 200
MAX_WEIGHT = 1e30
_SEED_RUN = re.compile(r"(?P<folder>.+[/\\])seed-\d+(?P<rest>(?:[/\\]learner-\d)?(?:@\d+)?(?::.*)?)")


class _Listing(NamedTuple):
    player: PlayerLike
    name: str | None = None
    weight: float | None = None


def resolve(players: Players, rules: RulesLike, options: "LoadOptions | None" = None) -> list[Entrant]:
    """Every entrant named, checked against the rules. A group adds only those not listed otherwise."""
    listings = _listings(players)
    if any(listing.weight is not None for listing in listings):
        raise InputError("only opponents can have weights; list the players, or give a dict of names to players")
    return [entrant for entrant, _ in _weighted_entrants(listings, parse_rules(rules), options)]


def resolve_weighted(
    players: Players, rules: RulesLike, options: "LoadOptions | None" = None
) -> list[tuple[Entrant, float]]:
    """Like `resolve`, with each entrant's weight. The largest is 1, and those of weight 0 are left out.

    Without a weight, each entrant counts 1. A group's weight is shared among its members that are not listed otherwise.
    """
    weighted = _weighted_entrants(_listings(players), parse_rules(rules), options)
    largest = max((weight for _, weight in weighted), default=1.0)
    if not largest:
        raise InputError("every opponent has the weight 0")
    return [(entrant, weight / largest) for entrant, weight in weighted if weight]


def resolve_one(player: PlayerLike, rules: RulesLike, options: "LoadOptions | None" = None) -> Entrant:
    """The one entrant that a name stands for.

    Args:
        player: A name, a path, a `Player` class or an agent.
        rules: The rules that it must be able to play. They also choose the `champion`.
        options: How a bot file is run, and its limits.
    """
    entrants = resolve([player], rules, options)
    if not entrants:
        raise InputError("no player is given")
    if len(entrants) > 1:
        names = ", ".join(entrant.name for entrant in entrants[:4]) + (", ..." if len(entrants) > 4 else "")
        raise InputError(f'"{player}" stands for {len(entrants)} players ({names}), but one is needed here')
    return entrants[0]


def rules_for(players: Players, given: RulesLike | None = None) -> Rules:
    """The given rules; or else those that the agents and models among the players trained under, or else `classic`."""
    if given is not None:
        return parse_rules(given)
    trained = list(dict.fromkeys(rules for each in _listings(players) for rules in trained_rules(each.player)))
    if len(trained) > 1:
        # The two learners of one run each have a seat.
        trained = list(dict.fromkeys(map(for_both_seats, trained)))
    classic = parse_rules("classic")
    if len(trained) > 1 and any(rules.game != classic.game for rules in trained):
        specs = " and ".join(rules.spec for rules in trained[:2])
        raise InputError(f"the players trained under different rules, {specs}; choose with {option('rules')}")
    return trained[0] if len(trained) == 1 else classic


def for_both_seats(rules: Rules) -> Rules:
    return replace(rules, game=rules.first_seats_game, seat=0)


def match_rules(first: PlayerLike | None, second: PlayerLike, given: RulesLike | None = None) -> Rules:
    """As the first side has them. Unless they are given, an agent that trained in one seat takes that one."""
    firsts = [] if first is None else [first]
    rules = rules_for([*firsts, second], given)
    if given is None and not rules.game.is_symmetric:
        mine, theirs = rules_for(firsts).seat, rules_for(second).seat
        return rules.from_seat(mine or (3 - theirs if theirs else 1))
    return rules.seatings[0]


def as_list(players: Players) -> list[Any]:
    """One player or several, as a list that can be read twice."""
    return [players] if isinstance(players, str | Mapping) or not isinstance(players, Iterable) else list(players)


def names_of(players: Players, rules: RulesLike) -> list[str]:
    """The names that these stand for, whether or not they can play the rules: for a list of players to leave out."""
    found = (_named(_expand(each.player, parse_rules(rules), None), each.name) for each in _listings(players))
    return [entrant.name for members in found for entrant in members]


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
        named[name] = _renamed(entrant, name)
    return list(named.values())


def _listings(players: Players) -> list[_Listing]:
    listings: list[_Listing] = []
    for item in as_list(players):
        listings += itertools.starmap(_dict_listing, item.items()) if isinstance(item, Mapping) else [_Listing(item)]
    return listings


def _dict_listing(key: Any, value: Any) -> _Listing:
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        if value < 0 or not value <= MAX_WEIGHT:
            raise InputError(f'the weight of "{key}" must be from 0 to {MAX_WEIGHT:g}, not {reprlib.repr(value)}')
        return _Listing(key, weight=float(value))
    if not isinstance(key, str) or not key.strip() or value is None or isinstance(value, bool):
        pair = reprlib.repr({key: value})
        raise InputError(f"a dict of players holds `name: player` or `player: weight`, not {pair}")
    return _Listing(value, name=key)


def _weighted_entrants(
    listings: list[_Listing], rules: Rules, options: "LoadOptions | None"
) -> list[tuple[Entrant, float]]:
    found = [(listing, _named(_expand(listing.player, rules, options), listing.name)) for listing in listings]
    listed_alone = {_identity(each) for listing, members in found if not is_group(listing.player) for each in members}
    entrants: list[Entrant] = []
    weights: list[float] = []
    places: dict[tuple[str, str], int] = {}
    for listing, members in found:
        if from_group := is_group(listing.player):
            members = [entrant for entrant in members if _identity(entrant) not in listed_alone]
        for entrant in _checked(members, rules):
            weight = 1.0 if listing.weight is None else listing.weight / len(members)
            if from_group and _identity(entrant) in places:
                # A member of two weighted groups has its share of both.
                weights[places[_identity(entrant)]] += 0 if listing.weight is None else weight
                continue
            places[_identity(entrant)] = len(entrants)
            entrants.append(entrant)
            weights.append(weight)
    return list(zip(told_apart(entrants), weights, strict=True))


def _checked(entrants: list[Entrant], rules: Rules) -> list[Entrant]:
    """In a folder, an entry for another game forfeits. If none can play, it is the rules that are wrong."""
    checked, refusals = [], []
    for entrant in entrants:
        try:
            for seating in rules.seatings:
                entrant.check_rules(seating)
        except InputError as refusal:
            refusals.append(refusal)
            if not entrant.in_folder or len(refusals) == len(entrants):
                raise refusals[0] from None
            from throwdown.formats.entries.entry import BrokenEntrant

            reason = str(refusal).partition("; ")[0]
            entrant = _renamed(BrokenEntrant(_file_of(entrant) or Path(), reason, entrant.format), entrant.name)
        checked.append(entrant)
    return checked


def _identity(entrant: Entrant) -> tuple[str, str]:
    return entrant.format, entrant.name


def _named(entrants: list[Entrant], name: str | None) -> list[Entrant]:
    """Several entrants under one name become `name/their own`, and a folder's seeds `name/seed-N`."""
    if name is None:
        return entrants
    if len(entrants) == 1:
        return [_renamed(entrants[0], name)]
    runs = [found for each in entrants if (found := _SEED_RUN.fullmatch(each.name))]
    folders, rests = ({run[part] for run in runs} for part in ("folder", "rest"))
    folder = folders.pop() if len(runs) == len(entrants) and len(folders) == 1 else ""
    rest = rests.pop() if folder and len(rests) == 1 else ""
    return [_renamed(each, f"{name}/{each.name.removeprefix(folder).removesuffix(rest)}") for each in entrants]


def _renamed(entrant: Entrant, name: str) -> Entrant:
    if name != entrant.name:
        entrant = copy.copy(entrant)
        entrant.name = name
    return entrant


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
    if entrants := from_axelrod(player):
        return entrants
    if isinstance(player, Player):
        kind = type(player).__name__
        raise InputError(f"every match needs a fresh player: pass `lambda: {kind}(...)`, not an instance")
    if not (inspect.isroutine(player) or inspect.isclass(player)) and (entrant := policy_entrant(player)):
        return [entrant]
    if not callable(player):
        raise InputError(f"{player!r} is not a player's name or path, a Player subclass or a factory")
    return [FactoryEntrant(player)]
