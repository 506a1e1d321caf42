"""Reinforcement learning and tournaments for repeated rock-paper-scissors and games like it.

Most names load on first use, so that `from throwdown import Player` needs neither torch, numba, pandas nor matplotlib.
"""

from throwdown.game import Move, Outcome, Player, Rules, parse_rules
from throwdown.support.errors import InputError
from throwdown.support.lazy import lazy_names

__version__ = "0.3.0"

_HOMES = {
    "agents": ("Agent", "load_agent"),
    "envs": ("make_vec_env", "parallel_env"),
    "formats.export": ("export_agent",),
    "tournament": ("Estimate", "Results", "evaluate", "load_results", "play_match", "play_tournament"),
    "training": ("SelfPlay", "save_agent"),
    "training.config.schema": ("Config",),
    "training.networks": ("Output",),
    "training.run": ("train",),
    "training.run.curve_tables": ("curves", "plot_curves"),
    "training.sweep.train": ("train_sweep",),
}
_LAZY = {name for names in _HOMES.values() for name in names}
__getattr__ = lazy_names(__name__, _HOMES)

__all__ = ["InputError", "Move", "Outcome", "Player", "Rules", "parse_rules"]
# `import *` leaves out what would load torch.
__all__ += sorted(_LAZY - {"Output", "SelfPlay", "save_agent"})


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
