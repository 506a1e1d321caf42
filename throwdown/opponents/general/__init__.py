"""Predictors, and ways of answering them, for games of any size and payoffs.

They count moves one by one. The bank's predictors are faster, but rest on the symmetry of rock-paper-scissors.
"""
