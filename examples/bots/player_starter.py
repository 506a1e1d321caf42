"""Throwdown's own format. This bot beats whatever the opponent has played most."""

from throwdown import Move, Player


class PlayerStarter(Player):
    def choose(self) -> Move:
        favourite = max([Move.ROCK, Move.PAPER, Move.SCISSORS], key=self.match.their_moves.count)
        return favourite.counter
