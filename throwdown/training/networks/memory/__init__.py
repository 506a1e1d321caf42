"""The memory network: it learns an opponent within a match, from raw moves, in any game. See docs/memory.md."""

from throwdown.training.networks.memory.network import MemoryNetwork

__all__ = ["MemoryNetwork"]
