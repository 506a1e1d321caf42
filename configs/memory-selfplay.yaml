# The design of `memory` against its own snapshots, and never a scripted bot. Exact copies drift toward the equilibrium,
# where there is little to learn, so each snapshot gets noise in its weights and each match a handicap.
observation: votes
steps: 3_000_000
checkpoint_every: 1_000_000
network: {encoder: 64, core: gru, hidden: 16}
ppo: {matches: 256, sequence: 16, learning_rate: 3e-3, prediction_weight: 3, entropy: 0.01, future_weight: 0}
league:
  shares: {generated: 0, zoo: 0, current: 0, snapshots: 1}
  snapshot_every: 32_000
  snapshots_kept: 16
  snapshot_noise: 0.25
  handicap: 1
  prioritise: false
evaluation: {every: 0, final_matches: 1}
