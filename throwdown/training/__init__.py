"""Training by league self-play. `run.train` trains from a config; `ppo.SequencePPO` is the algorithm.

`SelfPlay` and `save_agent` serve other trainers. They load on first use, since they need torch.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
