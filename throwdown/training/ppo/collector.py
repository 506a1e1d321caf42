"""What the collectors of rollouts share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from throwdown.envs.batched_matches import BatchedMatches
from throwdown.training.ppo.rollout import Rollout

Arrays = dict[str, np.ndarray]
Endings = list[dict[int, dict[str, Any]]]
"""For each step of a rollout, the info of each match that ended there, by the match's index."""


class Collector(ABC):
    """Plays one network's rollouts in our own batch of matches."""

    @abstractmethod
    def collect(self, rollout: Rollout) -> Endings:
        """Play on, and fill the rollout."""

    @abstractmethod
    def state_dict(self) -> Arrays:
        """What it remembers of the matches in play, for a checkpoint."""

    def load_state_dict(self, arrays: Arrays) -> None:  # noqa: B027
        """Take up those arrays of `state_dict` that were copies. A checkpoint has overwritten them all in place."""


class OpponentIndex:
    """A number for each opponent: first those whose family is given, then others as they are met."""

    def __init__(self, families: Mapping[str, str]) -> None:
        self._families = dict(families)
        self.numbers = {name: number for number, name in enumerate(families)}

    def record(self, rollout: Rollout, matches: BatchedMatches, index: int, step: int) -> None:
        """Note who is playing this match from this step on."""
        name = matches.opponents[index].entrant.name
        rollout.opponents[index, step:] = self.numbers.setdefault(name, len(self.numbers))

    def families(self) -> list[str]:
        """Each opponent's family, in the order of their numbers. Outside a league, it is the opponent's name."""
        return [self._families.get(name, name) for name in self.numbers]
