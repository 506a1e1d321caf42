"""Moves written as the letters RPSDW."""

from throwdown.game.payoffs import DYNAMITE

parse_moves, spell_moves = DYNAMITE.parse_moves, DYNAMITE.spell_moves
