# The memory network against its own snapshots, and never a scripted bot. Exact copies drift toward the equilibrium,
# where there is little to learn, so each snapshot gets noise in its weights and each match a handicap.
observation: moves:n=1
steps: 1_024_000
checkpoint_every: 512_000
network: {factory: memory-v2}
ppo: {matches: 128, sequence: 8, learning_rate: 8e-3, prediction_weight: 3, future_weight: 0, entropy: 0.01}
league:
  shares: {generated: 0, zoo: 0, current: 0, snapshots: 1}
  snapshot_every: 32_000
  snapshots_kept: 2
  snapshot_noise: 0.25
  handicap: 1
  prioritise: false
evaluation: {every: 0, final_matches: 1}
