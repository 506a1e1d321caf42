# The shipped classic champion.
observation: predictors:bank=full
steps: 10_000_000
seed: 1
checkpoint_every: 2_000_000
network: {encoder: 128, hidden: 32}
ppo: {matches: 512, minibatches: 4, learning_rate: 1.5e-3, gamma: 0.95, gae_lambda: 0.9, future_weight: 1, entropy: 0.01}
league:
  shares: {generated: 0.55, zoo: 0.12, players: 0.28, current: 0.02, snapshots: 0.03}
  players: {people: 4, strong: 4.2, ensemble: 1.5, iocaine: 1.5}
  # Nothing that it trains on shares the two strong families' methods. `lookahead` would be a bottleneck.
  hold_out: [fcc, generated:forest, generated:shortlist, lookahead]
  snapshot_every: 1_000_000
evaluation: {every: 2_000_000}
