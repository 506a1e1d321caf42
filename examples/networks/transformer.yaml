observation: moves:n=3
steps: 2_000_000
network: {factory: "transformer.py:Transformer", options: {window: 32}}
ppo: {sequence: 32, minibatches: 2, learning_rate: 5e-3}
league: {hold_out: [fcc, lookahead], snapshots_kept: 4}
