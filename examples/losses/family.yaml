observation: moves
steps: 1_000_000
network: {factory: "family.py:FamilyGuesser"}
ppo: {loss: "family.py:name_the_family", sequence: 32, minibatches: 2, learning_rate: 1e-2}
league: {hold_out: [fcc, lookahead], snapshots_kept: 2}
