"""The memory network: it learns an opponent within a match, from raw moves, in any game. See docs/memory.md."""

from throwdown.training.networks.memory_v2.network import MemoryNetworkV2

__all__ = ["MemoryNetworkV2"]
