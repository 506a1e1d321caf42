# A strong agent in seconds: the small bank and a small network.
steps: 1_500_000
checkpoint_every: 750_000
# On a CPU, torch trains an LSTM faster than a GRU.
network: {encoder: 32, core: lstm, hidden: 8}
ppo: {sequence: 64, learning_rate: 1.5e-2, entropy: 0.05}
league:
  shares: {generated: 0.66, zoo: 0.16, players: 0.1, current: 0.03, snapshots: 0.05}
  # The zoo's strongest bots, more often than their share of it.
  players: [ensemble, iocaine]
  # The freeCodeCamp bots stay a fair test. `lookahead` runs in Python, and would be a bottleneck.
  hold_out: [fcc, lookahead]
  snapshot_every: 250_000
# Not the whole zoo: `lookahead` alone would take a twentieth of the run.
evaluation: {every: 750_000, against: [quiz, about, fcc, markov, history-match]}
