# The shipped `memory`: one agent for every zero-sum table, trained on a fresh table in most matches.
rules:
  [classic, classic, classic, generated:moves=3, generated:moves=4, generated:moves=5, generated:moves=5, generated:moves=7, generated:moves=9]
observation: votes
steps: 24_000_000
seed: 1
checkpoint_every: 4_000_000
network: {encoder: 64, core: gru, hidden: 16}
ppo: {matches: 256, sequence: 32, learning_rate: 3e-3, prediction_weight: 3, entropy: 0.01, future_weight: 0.25}
league:
  shares: {generated: 0.6, zoo: 0.1, players: 0.9, current: 0.01, snapshots: 0.04}
  # These play only rock-paper-scissors.
  players: {people: 6, strong: 11, generated:tiered: 12}
  # Learners that it never meets, so that they are a fair test in every game. `lookahead` would be a bottleneck.
  hold_out:
    [fcc, markov, history-match, bandit, regret-matching, iocaine, ensemble, lookahead, generated:forest, generated:shortlist]
  snapshot_every: 2_000_000
  handicap: 1
evaluation: {every: 4_000_000, against: [quiz, about], final_matches: 1}
