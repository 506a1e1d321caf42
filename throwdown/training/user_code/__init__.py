"""The networks and losses that a config names: finding them, and keeping a copy with the run."""
