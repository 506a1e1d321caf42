"""Reinforcement-learning environments."""
