# The memory network against its own snapshots, and never a scripted bot. Exact copies drift toward the equilibrium,
# where there is little to learn, so each snapshot gets noise in its weights and each match a handicap.
observation: moves:n=6
steps: 768_000
checkpoint_every: 384_000
network: {factory: memory}
ppo: {matches: 64, sequence: 1000, minibatches: 32, learning_rate: 1e-2, future_weight: 0, entropy: 0.01}
league:
  shares: {generated: 0, zoo: 0, current: 0, snapshots: 1}
  snapshot_every: 64_000
  snapshots_kept: 2
  snapshot_noise: 0.05
  handicap: 1
  prioritise: false
evaluation: {every: 0, final_matches: 1}
