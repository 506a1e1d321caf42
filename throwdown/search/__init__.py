"""Game trees, matrix games and the Dynamite equilibrium."""
