# The memory network, from raw moves alone. It trains under any rules.
observation: moves:n=6
steps: 768_000
checkpoint_every: 256_000
network: {factory: memory}
# Gradients run over whole matches, two to a step.
ppo: {matches: 64, sequence: 1000, minibatches: 32, learning_rate: 1e-2, future_weight: 0, entropy: 0.01}
league:
  shares: {generated: 0.85, zoo: 0.15, current: 0, snapshots: 0}
  # Learners that it never meets, so that they are a fair test in every game. `lookahead` would be a bottleneck.
  hold_out: [fcc, markov, history-match, bandit, regret-matching, lookahead]
evaluation: {every: 0, final_matches: 1}
