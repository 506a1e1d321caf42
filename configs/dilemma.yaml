# The shipped champion of the prisoner's dilemma. docs/dilemma.md has the command for the one that expects noise.
rules: dilemma
steps: 8_000_000
checkpoint_every: 2_000_000
# The `replies` observation is its memory.
network: {encoder: 128, core: none, hidden: 48}
ppo:
  sequence: 50
  minibatches: 4
  learning_rate: 5.0e-3
  entropy: 0.2
  final_entropy: 0
  prediction_weight: 3
  # An untrained value knows nothing of retaliation, so advantages come to trust it only as it learns.
  final_gae_lambda: 0.7
league:
  shares: {generated: 0.92, zoo: 0, players: 0.04, current: 0.02, snapshots: 0.02}
  breeding: {generations: 3}
  players: [dilemma]
evaluation: {every: 1_000_000, against: [dilemma]}
