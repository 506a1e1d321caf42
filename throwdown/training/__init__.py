"""Training by league self-play. `run.train` trains from a config; `ppo.SequencePPO` is the algorithm.

`SelfPlay` and `save_agent` serve other trainers. They load on first use, since they need torch.
"""

from throwdown.support.lazy import lazy_names

__all__ = ["SelfPlay", "save_agent"]
__getattr__ = lazy_names(__name__, {"sb3.self_play": ["SelfPlay"], "sb3.saving": ["save_agent"]})
