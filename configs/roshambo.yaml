# The one config that trains on the 43 RoShamBo bots, as PopRL did. Its score on them is therefore no test.
start_from: champion
steps: 4_000_000
seed: 1
checkpoint_every: 2_000_000
ppo: {matches: 512, minibatches: 4, learning_rate: 1.5e-3, gamma: 0.95, gae_lambda: 0.9, future_weight: 1, entropy: 0.005}
league:
  players: [roshambo]
  shares: {players: 1, generated: 0, zoo: 0, current: 0, snapshots: 0}
evaluation: {every: 2_000_000, against: [roshambo]}
