"""Matches, round robins and evaluations."""
