"""The thin layer over numba: records, kernels, their cache, and calls by address."""
