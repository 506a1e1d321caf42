"""The thin layer over numba: records, kernels, their cache, and random numbers."""
