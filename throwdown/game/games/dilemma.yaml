# The prisoner's dilemma, as in Axelrod's tournaments. Defecting always pays more, yet two who cooperate do better.
version: 2
moves: [cooperate, defect]
payoffs:
  cooperate: {cooperate: 3, defect: 0}
  defect: {cooperate: 5, defect: 1}
rounds: 200
