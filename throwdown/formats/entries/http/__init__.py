"""The Dynamite kata's HTTP protocol: a client that plays a URL, and a server that makes a URL of a player."""

from throwdown.game.moves import Move

# Beyond the kata, as headers so that other people's bots and referees never notice them.
RULES_HEADER = "Throwdown-Rules"
MATCH_HEADER = "Throwdown-Match"

MOVE_FIELDS = ("opponentLastMove", "lastOpponentMove")


def move_named(text: str) -> Move | None:
    """`"ROCK"`, with or without its quotes, in any letter case."""
    return Move.__members__.get(text.strip().strip("\"'").upper())
