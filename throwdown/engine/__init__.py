"""Playing a match: the one `Match` that steps a round, seats, and compiled programs with their random numbers."""
