"""Reinforcement learning and tournaments for repeated rock-paper-scissors and games like it.

`__init__.pyi` lists the public names. Each loads on first use, so that `from throwdown import Player` needs neither
torch, numba, pandas nor matplotlib.
"""

import lazy_loader

__version__ = "0.3.0"
__getattr__, __dir__, _NAMES = lazy_loader.attach_stub(__name__, __file__)
# A bot that does `import *` must not wait for torch.
__all__ = sorted(set(_NAMES) - {"Output", "SelfPlay", "audit", "save_agent"})
