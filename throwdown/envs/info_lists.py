"""A batch's infos as Stable-Baselines3 takes them: a dict for each match, which is the caller's to keep or change."""

import sys
from collections import deque
from typing import Any

import numpy as np


class InfoLists:
    """Making two arrays for each match would double a step's time, so those that the caller has dropped are reused."""

    def __init__(self) -> None:
        # A loop still holds the last step's infos during the next, so two sets take turns.
        self._sets: deque[_Rows] = deque(maxlen=2)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copied row would no longer be a view of its table."""
        return InfoLists, ()

    def __call__(self, infos: dict[str, np.ndarray]) -> list[dict[str, Any]]:
        can_reuse = len(self._sets) == 2 and not self._sets[0].is_held()
        self._sets.append(self._sets[0] if can_reuse else _Rows(infos))
        return self._sets[-1].filled(infos)


class _Rows:
    """A table of masks and one of payoffs, with a view of each row."""

    def __init__(self, infos: dict[str, np.ndarray]) -> None:
        self._masks, self._payoffs = np.empty_like(infos["action_mask"]), np.empty_like(infos["payoffs"])
        self._blanks = [
            {"action_mask": mask, "opponent": "", "opponent_move": 0, "payoffs": payoffs}
            for mask, payoffs in zip(self._masks, self._payoffs, strict=True)
        ]
        # The tables count too, since a slice of a row refers only to its table.
        self._arrays: list[Any] = [self._masks, self._payoffs]
        self._arrays += [blank[key] for blank in self._blanks for key in ("action_mask", "payoffs")]
        self._own_references = self._references()

    def is_held(self) -> bool:
        return self._references() != self._own_references

    def filled(self, infos: dict[str, np.ndarray]) -> list[dict[str, Any]]:
        self._masks[:], self._payoffs[:] = infos["action_mask"], infos["payoffs"]
        listed: list[dict[str, Any]] = list(map(dict.copy, self._blanks))
        for info, name, move in zip(listed, infos["opponent"].tolist(), infos["opponent_move"].tolist(), strict=True):
            info["opponent"], info["opponent_move"] = name, move
        return listed

    def _references(self) -> int:
        return sum(map(sys.getrefcount, self._arrays))
