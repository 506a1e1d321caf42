# The shipped classic champion.
observation: predictors:bank=full
steps: 36_000_000
seed: 1
checkpoint_every: 4_000_000
network: {encoder: 128, hidden: 32}
ppo: {matches: 1024, minibatches: 4, learning_rate: 1.5e-3, prediction_weight: 3, entropy: 0.01}
league:
  shares: {generated: 0.44, zoo: 0.08, players: 0.43, current: 0.02, snapshots: 0.03}
  # Many different bots that choose among strategies teach more than a few fixed ones.
  players: {people: 10, strong: 11, generated:tiered: 15, generated:ensemble: 7}
  # These stay a test, except `lookahead`, which would be a bottleneck.
  hold_out: [fcc, generated:forest, generated:shortlist, iocaine, ensemble, lookahead]
  snapshot_every: 2_000_000
evaluation: {every: 4_000_000}
