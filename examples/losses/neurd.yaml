observation: moves
steps: 1_000_000
ppo: {loss: "neurd.py:neurd", gamma: 0.5, learning_rate: 5e-3}
league: {hold_out: [fcc, lookahead]}
