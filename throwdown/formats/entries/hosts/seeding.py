"""Making a Python entry's sources of chance follow its seat's seed."""

from __future__ import annotations

import os
import random
import sys
import time
from datetime import datetime
from typing import Any


def seed_generators(seed: int) -> None:
    """Seed the global generators of the libraries that are loaded."""
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)


def replace_system_randomness(seed: int) -> None:
    """Make `random.seed()`, `Random()`, `secrets` and `default_rng()` follow from a seed too."""
    entropy = random.Random(seed)
    plain_seed = random.Random.seed

    def reseed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(generator, entropy.getrandbits(128) if _stands_for_chance(a) else a, version)

    def random_bytes(count: int) -> bytes:
        return entropy.getrandbits(8 * count).to_bytes(count, "little") if count else b""

    setattr(random.Random, "seed", reseed)  # noqa: B010
    vars(random).update(seed=reseed.__get__(vars(random)["_inst"]), _urandom=random_bytes)
    vars(os).update(urandom=random_bytes)


def _stands_for_chance(seed: Any) -> bool:
    """No seed, or the time of day."""
    if isinstance(seed, (int, float)):
        return time.time() - 60 < seed <= time.time()
    return seed is None or isinstance(seed, datetime)
