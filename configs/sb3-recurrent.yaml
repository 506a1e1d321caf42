# The baseline: stock RecurrentPPO, tuned for speed, looking at the last two moves.
algorithm: sb3-recurrent
observation: moves
steps: 2_000_000
network: {hidden: 64}
ppo:
  matches: 128
  sequence: 32
  learning_rate: 5e-3
  gamma: 0.5
  entropy: 0.01
  value_weight: 0.5
league:
  shares: {generated: 0.4, zoo: 0.6, current: 0, snapshots: 0}
  hold_out: [fcc, lookahead]
evaluation: {every: 500_000}
