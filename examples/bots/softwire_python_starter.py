"""Softwire's format, in Python; p1 is this bot. It plays at random, with water if dynamite has just come twice."""

import random


class Bot:
    def make_move(self, gamestate):
        if [played["p2"] for played in gamestate["rounds"][-2:]] == ["D", "D"]:
            return "W"
        return random.choice("RPS")
