observation: moves
steps: 2_000_000
network: {factory: "lstm.py:Lstm", options: {width: 64}}
ppo: {matches: 1024, sequence: 32, minibatches: 4, learning_rate: 1e-2}
league: {hold_out: [fcc, lookahead], snapshots_kept: 2}
