"""Self-play and saving for models that Stable-Baselines3 trains."""
