# Cary Huang's 2021 contest. After 200 rounds a match may end at any time; one in a billion would reach the last.
version: 2
moves: [cooperate, defect]
payoffs:
  cooperate: {cooperate: 3, defect: 0}
  defect: {cooperate: 5, defect: 1}
min_rounds: 200
end_chance: 0.025
rounds: 1000
