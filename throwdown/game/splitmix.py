"""The SplitMix64 generator (Steele, Lea and Flood, 2014), which gives the same numbers compiled or not."""

import numpy as np

INCREMENT = np.uint64(0x9E3779B97F4A7C15)


def unit_interval(bits: np.uint64) -> float:
    """A number in [0, 1) from a counter that goes up by `INCREMENT`."""
    # The ufuncs wrap round without a warning when this runs uncompiled.
    bits = np.multiply(bits ^ (bits >> np.uint64(30)), np.uint64(0xBF58476D1CE4E5B9))
    bits = np.multiply(bits ^ (bits >> np.uint64(27)), np.uint64(0x94D049BB133111EB))
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53
