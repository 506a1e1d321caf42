# The shipped champion of every symmetric game of two moves in which both can gain.
rules:
  - dilemma
  - dilemma
  - dilemma
  - dilemma
  - dilemma:noise=0.01
  - dilemma:noise=0.1
  - dilemma:noise=0.1
  - dilemma:noise=0.1
  - generated:dilemma
  - generated:dilemma
  - generated:dilemma,noise=0.05
  - generated:two-moves
  - generated:two-moves
  - generated:two-moves
  - generated:two-moves,noise=0.15
observation: replies:table=true
steps: 24_000_000
seed: 1
checkpoint_every: 4_000_000
network: {encoder: 128, core: gru, hidden: 32}
ppo:
  sequence: 50
  minibatches: 4
  learning_rate: 5.0e-3
  entropy: 0.2
  final_entropy: 0
  prediction_weight: 3
  # An untrained value knows nothing of retaliation, so advantages come to trust it only as it learns.
  final_gae_lambda: 0.7
league:
  shares: {generated: 0.92, zoo: 0, players: 0.04, current: 0.02, snapshots: 0.02}
  breeding: {generations: 3}
  players: [dilemma]
evaluation: {every: 4_000_000, against: [dilemma]}
