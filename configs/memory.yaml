# The memory network, from raw moves alone. It trains under any rules, and makes the shipped `memory` and the champions
# of lizard-spock, well and weighted.
observation: moves:n=1
steps: 1_536_000
checkpoint_every: 512_000
network: {factory: memory-v2}
# Its memory is not differentiated, so short sequences lose nothing.
ppo: {matches: 128, sequence: 8, learning_rate: 8e-3, prediction_weight: 3, future_weight: 0, entropy: 0.01}
league:
  shares: {generated: 0.65, zoo: 0.1, players: 0.25, current: 0, snapshots: 0}
  # Outside rock-paper-scissors, only the last of these plays.
  players: {people: 6, generated:tiered: 12, generated:ensemble: 7}
  # Learners that it never meets, so that they are a fair test in every game. `lookahead` would be a bottleneck.
  hold_out: [fcc, markov, history-match, bandit, regret-matching, iocaine, ensemble, lookahead]
evaluation: {every: 0, final_matches: 1}
