# A recurrent agent that learns to repay cooperation from raw moves, against nothing but itself and its snapshots.
# Most matches end early and by chance, so that it often practises the opening.
rules: [dilemma, dilemma:end_chance=0.03, dilemma:end_chance=0.03, dilemma:end_chance=0.03]
observation: moves:n=1
# It is touchy: with a much longer run it relapses into defection, and with a higher final rate it forgets to retaliate.
steps: 2_000_000
network: {encoder: 0, core: gru, hidden: 32}
ppo:
  alignment: 3
  matches: 256
  sequence: 32
  gamma: 0.9
  gae_lambda: 0
  value_weight: 1
  learning_rate: 1.0e-3
  final_learning_rate: 3.0e-4
  entropy: 0.5
  final_entropy: 0
league:
  shares: {generated: 0, zoo: 0, current: 1, snapshots: 0.05}
  # Its early selves defect, which keeps it in the habit of retaliating.
  snapshot_every: 300_000
evaluation: {every: 0, final_matches: 1}
