"""Scoring players against a population of opponents."""
