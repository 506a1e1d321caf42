"""From a name, path or URL to a player."""

from throwdown.roster.lineup import PlayerLike, Players, resolve, resolve_one, told_apart

__all__ = ["PlayerLike", "Players", "resolve", "resolve_one", "told_apart"]
