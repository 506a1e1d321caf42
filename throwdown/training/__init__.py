"""Training by league self-play."""
