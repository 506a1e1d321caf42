# Shapley's game (1964), in which best responses go round for ever: the first seat wants to match, the second to be one ahead.
version: 3
moves: [red, green, blue]
payoffs:
  red: {red: [1, 0], green: [0, 1], blue: [0, 0]}
  green: {red: [0, 0], green: [1, 0], blue: [0, 1]}
  blue: {red: [0, 1], green: [0, 0], blue: [1, 0]}
rounds: 200
