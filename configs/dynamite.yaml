# The Dynamite champion's settings. docs/results.md says how the shipped file was trained with them.
rules: dynamite
observation: predictors:bank=large
steps: 24_000_000
seed: 1
checkpoint_every: 2_000_000
network: {encoder: 128, hidden: 48}
ppo: {matches: 512, minibatches: 2, learning_rate: 1e-3, entropy: 0.02}
league:
  shares: {generated: 0.8, zoo: 0.12, current: 0.03, snapshots: 0.05}
  # Each of these families has a trait that no other has, so they test habits that it has never met.
  hold_out:
    [generated:periodic, generated:score-watcher, generated:reactive, generated:late-spender, fcc, lookahead]
  snapshot_every: 1_000_000
evaluation: {every: 2_000_000}
