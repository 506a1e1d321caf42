# A win with rock counts double, so the equilibrium plays paper half the time.
version: 1
moves: [rock, paper, scissors]
beats:
  rock: {scissors: 2}
  paper: [rock]
  scissors: [paper]
