"""Training by league self-play. `run.train` trains from a config; `ppo.SequencePPO` is the algorithm."""
