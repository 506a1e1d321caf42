"""Policy networks in torch: the built-in one, the memory network, and the interface for your own."""

from throwdown.training.networks.interface import Output

__all__ = ["Output"]
