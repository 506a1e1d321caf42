# Project Lead The Way's classroom dilemma. A match has from 100 to 200 rounds, and nobody knows how many.
version: 2
moves: [collude, betray]
payoffs:
  collude: {collude: 100, betray: -250}
  betray: {collude: 250, betray: -100}
min_rounds: 100
rounds: 200
invalid: lose-round
