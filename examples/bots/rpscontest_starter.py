"""rpscontest's format: the whole script runs each round. This bot beats a move drawn from the opponent's past."""

import random

if input == "":
    seen = ["R", "P", "S"]
else:
    seen.append(input)

output = {"R": "P", "P": "S", "S": "R"}[random.choice(seen)]
