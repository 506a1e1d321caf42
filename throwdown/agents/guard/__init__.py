"""The loss guard, and the equilibrium that it falls back on."""
