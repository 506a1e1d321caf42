# The shipped classic champion.
observation: predictors:bank=large
steps: 20_000_000
seed: 1
checkpoint_every: 2_000_000
network: {encoder: 128, hidden: 64}
ppo: {matches: 512, minibatches: 2, learning_rate: 1e-3, gamma: 0.95, gae_lambda: 0.9, future_weight: 1, entropy: 0.01}
league:
  shares: {generated: 0.75, zoo: 0.15, current: 0.03, snapshots: 0.07}
  hold_out: [fcc, lookahead]
  snapshot_every: 1_000_000
evaluation: {every: 1_000_000}
