"""Reinforcement learning and tournaments for repeated rock-paper-scissors and games like it.

Most names load on first use, so that `from throwdown import Player` needs neither torch, numba, pandas nor matplotlib.
"""

import importlib
from typing import Any

from throwdown.game import Move, Outcome, Player, Rules, parse_rules
from throwdown.support.errors import InputError

__version__ = "0.2.0"

_HOMES = {
    "agents": ("Agent", "load_agent"),
    "envs": ("make_vec_env", "parallel_env"),
    "formats.export": ("export_agent",),
    "tournament": ("Estimate", "Results", "evaluate", "load_results", "play_match", "play_tournament"),
    "training.config": ("Config",),
    "training.networks": ("Output",),
    "training.run": ("train",),
    "training.run.curve_tables": ("curves", "plot_curves"),
    "training.run.sweep": ("train_sweep",),
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}

__all__ = ["InputError", "Move", "Outcome", "Player", "Rules", "parse_rules"]
# `import *` leaves out what would load torch.
__all__ += sorted(_HOME_OF.keys() - {"Output"})


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'throwdown' has no attribute {name!r}")
    return getattr(importlib.import_module(f"throwdown.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOME_OF})
