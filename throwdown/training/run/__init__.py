"""A training run: a folder with its config, checkpoints, curves and, at the end, its agent."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
