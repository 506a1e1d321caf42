"""Reinforcement learning and tournaments for repeated rock-paper-scissors and Dynamite."""

from throwdown.game import Move, Outcome, Player, Rules
from throwdown.support.errors import InputError

__all__ = ["InputError", "Move", "Outcome", "Player", "Rules"]
