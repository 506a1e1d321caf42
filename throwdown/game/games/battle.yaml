# The battle of the sexes: both want to meet, but each prefers another place.
version: 3
moves: [opera, football]
payoffs:
  opera: {opera: [3, 2], football: [0, 0]}
  football: {opera: [0, 0], football: [2, 3]}
rounds: 200
