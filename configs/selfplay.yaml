# No scripted opponents: only the current policy and its snapshots.
observation: predictors
steps: 2_000_000
network: {encoder: 48, hidden: 16}
league:
  shares: {generated: 0, zoo: 0, current: 0.2, snapshots: 0.8}
  snapshot_every: 100_000
  snapshots_kept: 20
evaluation: {every: 500_000}
