# Matching pennies: the first seat wins if the coins match, and the second if they do not.
version: 3
moves: [heads, tails]
payoffs:
  heads: {heads: [1, -1], tails: [-1, 1]}
  tails: {heads: [-1, 1], tails: [1, -1]}
