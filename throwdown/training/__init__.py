"""Training by league self-play. `run.train` trains from a config; `ppo.SequencePPO` is the algorithm.

`SelfPlay` and `save_agent` serve other trainers. They load on first use, since they need torch.
"""

from throwdown.support.lazy import lazy_names

__all__ = ["SelfPlay", "save_agent"]
__getattr__ = lazy_names(__name__, {"self_play": ["SelfPlay"], "saving": ["save_agent"]})
