"""Trained agents at play time."""
