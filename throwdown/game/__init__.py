"""The game: moves, rules, the referee, and what a player is."""

from throwdown.game.moves import Move, Outcome
from throwdown.game.player import MatchView, Player
from throwdown.game.rules import Rules, parse_rules

__all__ = ["MatchView", "Move", "Outcome", "Player", "Rules", "parse_rules"]
