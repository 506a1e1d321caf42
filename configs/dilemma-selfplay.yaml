# A recurrent agent that learns to repay cooperation from raw moves, against nothing but itself.
rules: dilemma
observation: moves:n=1
steps: 4_000_000
network: {encoder: 0, core: gru, hidden: 32}
ppo:
  alignment: 1
  matches: 256
  sequence: 32
  gamma: 0.9
  gae_lambda: 0
  learning_rate: 1.0e-3
  entropy: 0.5
  final_entropy: 0
league:
  shares: {generated: 0, zoo: 0, current: 1, snapshots: 0}
evaluation: {every: 0, against: [dilemma], final_matches: 1}
