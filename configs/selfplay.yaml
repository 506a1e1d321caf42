# No scripted opponents: only the current policy and its snapshots. Exact copies soon settle near the
# equilibrium, where there is nothing left to learn, so each snapshot gets habits from noise in its weights.
steps: 1_000_000
checkpoint_every: 500_000
network: {encoder: 48, hidden: 16}
league:
  shares: {generated: 0, zoo: 0, current: 0.2, snapshots: 0.8}
  snapshot_every: 10_000
  snapshots_kept: 64
  snapshot_noise: 0.15
  prioritise: false
evaluation: {every: 500_000}
