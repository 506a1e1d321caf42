"""Observations for many matches at once, as environments and `PolicyPlayer` need them."""

from typing import Any

import numpy as np

from throwdown.agents.guard.stage_game import StageGame, fill_stage_game
from throwdown.agents.observation import Layout, Recent, observe_moves, observe_predictors
from throwdown.agents.shapes import Observation
from throwdown.compiled.jit import kernel
from throwdown.compiled.prefetch import AHEAD, prefetch
from throwdown.compiled.records import Floats, Longs, Record
from throwdown.game.referee import DYNAMITE, MatchState
from throwdown.game.rules import Rules
from throwdown.predictors.bank import Bank
from throwdown.predictors.plan import BankPlan
from throwdown.search.equilibrium import solve
from throwdown.search.stage import ValueGrid

COUNTER_LINES = 4
"""The cache lines of a state that come before its payoff table."""


class ObserverSettings(Record):
    layout: Layout
    plan: BankPlan
    grid: ValueGrid


class ObserverState(Record):
    recent: Recent
    stage_game: StageGame
    bank: Bank


def with_mask(features: Any, mask: Any) -> dict[str, Any]:
    """A dict observation, with the keys of PettingZoo's own games."""
    return {"observation": features, "action_mask": mask}


def legal_moves(rules: Rules, matches: Any, rows: Any = slice(None)) -> np.ndarray:
    """A mask for each of these rows of an array of match states, with room for the moves of either seat."""
    sticks, masks = matches["my_sticks"][rows], np.arange(rules.game.size) < matches["moves"][rows, None]
    if rules.has_dynamite:
        masks[:, DYNAMITE] = sticks > 0
    return masks


class Observer:
    """Watches an array of match states, and keeps a row of `features` for each."""

    def __init__(self, observation: Observation, rules: Rules, matches: Any) -> None:
        self.matches, self.observation, self.layout = matches, observation, observation.layout(rules)
        self.features = np.zeros((len(matches), self.layout.length), np.float32)
        self.uses_bank = observation.bank is not None
        self.memories = np.zeros(len(matches), (ObserverState if self.uses_bank else Recent).dtype)
        self._memory_bytes = self.memories.view(np.uint8).reshape(len(matches), -1)
        self.rows = np.arange(len(matches))
        settings: Any = self.layout
        if observation.bank:
            settings = ObserverSettings.new(layout=self.layout, grid=solve(rules))
            observation.plan(settings.plan)
        self._settings = settings.base  # An array of one is quicker to pass than a lone record.

    def moves_only(self) -> tuple[Any, Any]:
        """For a kernel that observes as it plays, while a state is in the cache. It leaves a bank to `look`."""
        layout: Any = self.layout
        return layout.base, np.zeros(0, Recent.dtype) if self.uses_bank else self.memories

    def look(self, start: int, stop: int) -> None:
        """Update these rows. Call it once a round for each match, and once before the first."""
        self.look_at(self.rows[start:stop])

    def look_at(self, rows: Longs) -> None:
        look: Any = _look_with_bank if self.uses_bank else _look_at_moves
        look(self._settings, self.memories, self.matches, self.features, rows)

    def next_features(self, rows: Longs) -> tuple[Floats, np.ndarray]:
        """Look at these rows before a round. Gives their features, and which of them have started a new match."""
        starts = self.matches["played"][rows] == 0
        self._memory_bytes[rows[starts]] = 0
        self.look_at(rows)
        return self.features[rows], starts

    def start_over(self, index: int) -> None:
        """Forget a match, and look at the new one in its place."""
        self._memory_bytes[index] = 0
        self.look(index, index + 1)


@kernel
def _look_at_moves(
    layouts: list[Layout], memories: list[Recent], matches: list[MatchState], features: Floats, rows: Longs
) -> None:
    for place, index in enumerate(rows):
        prefetch(matches[rows[min(place + AHEAD, len(rows) - 1)]], COUNTER_LINES)
        observe_moves(layouts[0], memories[index], matches[index], 0, features[index])


@kernel
def _look_with_bank(
    all_settings: list[ObserverSettings],
    memories: list[ObserverState],
    matches: list[MatchState],
    features: Floats,
    rows: Longs,
) -> None:
    settings = all_settings[0]
    for index in rows:
        memory, match = memories[index], matches[index]
        fill_stage_game(settings.grid, match, memory.stage_game)
        observe_predictors(
            settings.layout, settings.plan, memory.bank, memory.recent, memory.stage_game, match, features[index]
        )
