"""Reinforcement learning and tournaments for repeated rock-paper-scissors and Dynamite."""

from throwdown.game import Move, Outcome, Player, Rules
from throwdown.support.errors import InputError

__version__ = "0.2.0"

__all__ = ["InputError", "Move", "Outcome", "Player", "Rules"]
