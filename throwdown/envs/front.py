"""What the Gymnasium environment, its vector form and the VecEnv share: one `MatchBatch`, and its opponents."""

import numbers
import reprlib
from typing import Any

from throwdown.agents.observer import with_mask
from throwdown.agents.shapes import observation_for
from throwdown.envs.batch import MatchBatch, View
from throwdown.envs.matchmaker import WeightedDraw
from throwdown.envs.slots import BatchedMatches
from throwdown.envs.spaces import observation_space
from throwdown.game.draws import DrawnRules, parse_draw
from throwdown.game.rules import Rules
from throwdown.roster import Players
from throwdown.support.errors import InputError, require_range

FIXED_SETTINGS = ("rules", "observation", "dict_observation", "match_bonus", "stagger", "workers")


def open_batch(
    count: int,
    opponents: Players,
    rules: DrawnRules,
    observation: str,
    match_bonus: float,
    stagger: bool = False,
    workers: int = 1,
    max_episode_steps: int | None = None,
) -> MatchBatch:
    for name, value in (
        ("the number of matches", count),
        ("workers", workers),
        ("max_episode_steps", max_episode_steps or 0),
    ):
        if not isinstance(value, numbers.Integral):
            raise InputError(f"{name} must be a whole number, not {reprlib.repr(value)}")
    draw = parse_draw(rules)
    matches = BatchedMatches(count, draw, WeightedDraw(opponents, draw), match_bonus, stagger, group_policies=True)
    if max_episode_steps is not None:
        require_range("max_episode_steps", max_episode_steps, 1, 10**18)
        matches.round_limit = int(max_episode_steps)
    return MatchBatch(matches, observation_for(observation, draw), workers)


class BatchFront:
    batch: MatchBatch
    _as_dict: bool

    def __setattr__(self, name: str, value: Any) -> None:
        """`set_attr` ends here, and must not seem to have changed what it cannot."""
        if name in FIXED_SETTINGS:
            raise InputError(f"an environment's {name} {'are' if name == 'rules' else 'is'} fixed; make another one")
        super().__setattr__(name, value)

    @property
    def rules(self) -> Rules:
        return self.batch.rules

    @property
    def matchmaker(self) -> Any:
        return self.batch.matches.matchmaker

    @property
    def opponents(self) -> Players:
        return self.matchmaker.opponents

    @opponents.setter
    def opponents(self, opponents: Players) -> None:
        self.set_opponents(opponents)

    def set_opponents(self, opponents: Players) -> None:
        """Change who new matches are against. Those in play go on to their end.

        `opponents` are as when the environment was made: any players, agents or policies, with weights if you like.
        """
        self.matchmaker.set_opponents(opponents, [each.entrant for each in self.batch.matches.opponents.values()])

    def _observation_space(self) -> Any:
        batch = self.batch

        def progress() -> dict[str, Any]:
            opponents = sorted(getattr(batch.matches.matchmaker, "names_so_far", ()))
            return {"steps": batch.steps, "opponents": opponents, "latest": batch.observer.features[0].tolist()}

        return observation_space(batch.observer, batch.rules, self._as_dict, progress)

    def _observations(self, view: View, index: int | slice = slice(None)) -> Any:
        features = view.features[index]
        return with_mask(features, view.infos["action_mask"][index].copy()) if self._as_dict else features
