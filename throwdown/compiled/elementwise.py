"""Kernels whose loops must round alike on every CPU."""

from throwdown.compiled.jit import Function, kernel


def elementwise_kernel(function: Function) -> Function:
    """A `vector_kernel` for loops with no sum across their turns, which vectorise without reordering any arithmetic.

    Use it for what accumulates over a match. Fused multiply-adds round differently, and WebAssembly has none, so
    under `vector_kernel` such state drifts apart between an agent and its exports.
    """
    return kernel(function)
