"""The first version of the memory network, which stored runs and configs name as `memory`. See docs/memory.md."""

from throwdown.training.networks.memory.network import MemoryNetwork

__all__ = ["MemoryNetwork"]
