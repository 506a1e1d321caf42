"""The league: who the learner plays, and how often."""

from collections.abc import Callable, Collection, Mapping
from random import Random
from typing import Any, Protocol

import numpy as np

from throwdown.agents.agent import Weights
from throwdown.envs.matchmaker import can_oppose, resolve_for_draw
from throwdown.game.draws import RulesDraw
from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules
from throwdown.opponents.generated import GeneratedEntrant, family_shares
from throwdown.opponents.generated.breeding import bred_families, breed
from throwdown.roster import told_apart
from throwdown.support.errors import InputError
from throwdown.training.config.schema import LeagueConfig
from throwdown.training.networks.factory import FIXED

CURRENT, SNAPSHOTS = "current", "snapshots"
RECENT_WEIGHT = 0.05
"""The weight of the latest match in a snapshot's running utility."""
PRIORITY_POINTS = 20.0
"""A snapshot against which it gains this much more is met half as often."""


class PolicyCopy(Protocol):
    """An `Entrant` that plays the learner's policy, with the weights that it was last given."""

    name: str

    @property
    def weights(self) -> Weights: ...

    def set_weights(self, weights: Weights) -> None: ...


class League:
    """A `Matchmaker` that draws a group by its share, then one of the group's members.

    Args:
        config: The shares, and how snapshots are taken. Its `players` and `hold_out` are not read.
        draw: The rules of the matches. Each is against one of those who can play its rules.
        new_copy: Makes a `PolicyCopy` from its name and the share of its matches that have a handicap.
        seed: The seed of the breeding and of the snapshots' noise.
        players: The group `players`, with a weight each.
        held_out: The names of the opponents to leave out.
    """

    def __init__(
        self,
        config: LeagueConfig,
        draw: RulesDraw,
        new_copy: Callable[[str, float], PolicyCopy],
        seed: int,
        players: Mapping[Entrant, float] | None = None,
        held_out: Collection[str] = (),
    ) -> None:
        self.config, self.seed = config, seed
        shares, players = config.shares.model_dump(), dict(players or {})
        generated = _generated(config, draw.first, seed, held_out) if shares["generated"] else {}
        groups: dict[str, list[Any]] = {
            "generated": list(generated),
            "zoo": [bot for bot, _ in resolve_for_draw("zoo", draw)] if shares["zoo"] else [],
            CURRENT: [new_copy(CURRENT, 0)],
            SNAPSHOTS: [new_copy(f"snapshot {index}", config.handicap) for index in range(config.snapshots_kept)],
            "players": list(players),
        }
        # Checkpoints and curves know an opponent by its name, so a player with a built-in's name gets another.
        everyone = [entrant for members in groups.values() for entrant in members]
        twins = dict(zip(everyone, told_apart(everyone), strict=True))
        kept = {
            group: [twins[entrant] for entrant in members if entrant.name not in held_out]
            for group, members in groups.items()
        }
        self.groups: dict[str, list[Any]] = {
            group: members for group, members in kept.items() if members and shares[group]
        }
        self._able = [
            {
                group: able
                for group, members in self.groups.items()
                if (able := [each for each in members if can_oppose(each, source)])
            }
            for source in draw.sources
        ]
        if not all(self._able):
            raise InputError("the league has no opponents: every share is zero, or all are held out")
        self._shares = shares
        weights = generated | players
        self._weights = {twin.name: weights.get(entrant, 1) for entrant, twin in twins.items()}
        self._by_name = {entrant.name: entrant for members in self.groups.values() for entrant in members}
        self._group_of = {entrant.name: group for group, members in self.groups.items() for entrant in members}
        self.snapshots_taken = 1
        self.snapshot_scores = {entrant.name: 0.0 for entrant in self.groups.get(SNAPSHOTS, [])}

    def draw(self, rng: Random, source: int = 0) -> Entrant:
        groups = self._able[source]
        group = rng.choices(list(groups), [self._shares[group] for group in groups])[0]
        members = groups[group]
        if group != SNAPSHOTS:
            return rng.choices(members, [self._weights[entrant.name] for entrant in members])[0]
        members = members[: self.snapshots_taken]
        scores = [self.snapshot_scores[entrant.name] * self.config.prioritise for entrant in members]
        return rng.choices(members, [1 / (1 + (score - min(scores)) / PRIORITY_POINTS) for score in scores])[0]

    def named(self, name: str) -> Entrant:
        if name not in self._by_name:
            raise InputError(f'the run was playing "{name}", which is no longer in its league')
        return self._by_name[name]

    def report(self, opponent: Entrant, utility: float) -> None:
        if opponent.name in self.snapshot_scores:
            self.snapshot_scores[opponent.name] += RECENT_WEIGHT * (utility - self.snapshot_scores[opponent.name])

    def close(self) -> None:
        for entrant in self._by_name.values():
            entrant.close()

    def family(self, name: str) -> str:
        """The curve that a match against this opponent belongs to."""
        return name.replace(":", "-") if self._group_of[name] == "generated" else self._group_of[name]

    def families(self) -> dict[str, str]:
        return {name: self.family(name) for name in self._group_of}

    def scripted_names(self) -> list[str]:
        return [name for name, group in self._group_of.items() if group not in (CURRENT, SNAPSHOTS)]

    def copies(self, group: str) -> list[PolicyCopy]:
        """The members of `CURRENT` or `SNAPSHOTS`."""
        return self.groups.get(group, [])

    def update(self, weights: Weights, steps: int) -> None:
        """Bring the current policy up to date, and freeze a snapshot if one is due."""
        for entrant in self.copies(CURRENT):
            entrant.set_weights(weights)
        if (snapshots := self.copies(SNAPSHOTS)) and steps == 0:
            snapshots[0].set_weights(self._perturbed(weights, steps))
        elif snapshots and steps >= self.snapshots_taken * self.config.snapshot_every:
            oldest = snapshots[self.snapshots_taken % len(snapshots)]
            oldest.set_weights(self._perturbed(weights, steps))
            self.snapshot_scores[oldest.name] = 0.0
            self.snapshots_taken += 1

    def _perturbed(self, weights: Weights, steps: int) -> Weights:
        rng, spread = np.random.default_rng([self.seed, steps]), self.config.snapshot_noise
        return weights | {
            # The sum for a scalar parameter is not an array by itself.
            name: np.asarray(array + rng.normal(0, spread, array.shape).astype(np.float32))
            for name, array in weights.items()
            if not name.startswith(FIXED)
        }


def _generated(
    config: LeagueConfig, rules: Rules, seed: int, held_out: Collection[str]
) -> dict[GeneratedEntrant, float]:
    """The families, with a weight each. A resumed run breeds again, and its seed gives it the same bots."""
    drawn = {GeneratedEntrant(family): share for family, share in family_shares(rules).items()}
    kept = {entrant.family: share for entrant, share in drawn.items() if entrant.name not in held_out}
    if not (config.breeding.generations and kept):
        return drawn
    return bred_families(breed(kept, rules, config.breeding.population, config.breeding.generations, seed), rules)
