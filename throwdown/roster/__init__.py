"""From a name, path or URL to a player."""

from throwdown.roster.lineup import (
    PlayerLike,
    Players,
    as_list,
    names_of,
    resolve,
    resolve_one,
    resolve_weighted,
    rules_for,
    told_apart,
)
from throwdown.roster.lookup import checkpoints_of

__all__ = [
    "PlayerLike",
    "Players",
    "as_list",
    "checkpoints_of",
    "names_of",
    "resolve",
    "resolve_one",
    "resolve_weighted",
    "rules_for",
    "told_apart",
]
