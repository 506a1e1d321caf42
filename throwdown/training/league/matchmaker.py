"""The league: who the learner plays, and how often."""

from dataclasses import replace
from random import Random

import numpy as np

from throwdown.agents import Agent
from throwdown.agents.agent import Weights
from throwdown.agents.entrant import CompiledAgent
from throwdown.agents.graph import GraphNetwork
from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules
from throwdown.opponents.generated import GeneratedEntrant, family_shares
from throwdown.roster import resolve, told_apart
from throwdown.support.errors import InputError
from throwdown.training.config import LeagueConfig
from throwdown.training.league.network_copy import NetworkCopy
from throwdown.training.league.opponent_pool import OpponentPool
from throwdown.training.networks.user_network import FIXED

CURRENT, SNAPSHOTS = "current", "snapshots"
RECENT_WEIGHT = 0.05
"""The weight of the latest match in a snapshot's running score."""
PRIORITY_POINTS = 20.0
"""A snapshot that it beats by this much more is met half as often."""


class League:
    """A `Matchmaker` that draws a group by its share, then one of the group's members."""

    def __init__(self, config: LeagueConfig, rules: Rules, learner: Agent, pool: OpponentPool, seed: int) -> None:
        self.config, self.seed = config, seed
        shares = config.shares.model_dump()
        generated = {GeneratedEntrant(family): share for family, share in family_shares(rules).items()}
        groups: dict[str, list[Entrant]] = {
            "generated": list(generated) if shares["generated"] else [],
            "zoo": resolve("zoo", rules) if shares["zoo"] else [],
            CURRENT: [_copy_of(learner, CURRENT)],
            SNAPSHOTS: [
                _copy_of(learner, f"snapshot {index}", config.handicap) for index in range(config.snapshots_kept)
            ],
            "players": pool.players,
        }
        # Checkpoints and curves know an opponent by its name, so a player with a built-in's name gets another.
        everyone = [entrant for members in groups.values() for entrant in members]
        twins = dict(zip(everyone, told_apart(everyone), strict=True))
        kept = {
            group: [twins[entrant] for entrant in members if entrant.name not in pool.held_out]
            for group, members in groups.items()
        }
        self.groups = {group: members for group, members in kept.items() if members and shares[group]}
        if not self.groups:
            raise InputError("the league has no opponents: every share is zero, or all are held out")
        self.shares = [shares[group] for group in self.groups]
        weights = generated | dict(zip(pool.players, pool.weights or [], strict=False))
        self._weights = {twin.name: weights.get(entrant, 1) for entrant, twin in twins.items()}
        self._by_name = {entrant.name: entrant for members in self.groups.values() for entrant in members}
        self._group_of = {entrant.name: group for group, members in self.groups.items() for entrant in members}
        self.snapshots_taken = 1
        self.snapshot_scores = {entrant.name: 0.0 for entrant in self.groups.get(SNAPSHOTS, [])}

    def draw(self, rng: Random) -> Entrant:
        group = rng.choices(list(self.groups), self.shares)[0]
        members = self.groups[group]
        if group != SNAPSHOTS:
            return rng.choices(members, [self._weights[entrant.name] for entrant in members])[0]
        members = members[: self.snapshots_taken]
        scores = [self.snapshot_scores[entrant.name] * self.config.prioritise for entrant in members]
        return rng.choices(members, [1 / (1 + (score - min(scores)) / PRIORITY_POINTS) for score in scores])[0]

    def named(self, name: str) -> Entrant:
        if name not in self._by_name:
            raise InputError(f'the run was playing "{name}", which is no longer in its league')
        return self._by_name[name]

    def report(self, opponent: Entrant, net: float) -> None:
        if opponent.name in self.snapshot_scores:
            self.snapshot_scores[opponent.name] += RECENT_WEIGHT * (net - self.snapshot_scores[opponent.name])

    def close(self) -> None:
        for entrant in self._by_name.values():
            entrant.close()

    def family(self, name: str) -> str:
        """The curve that a match against this opponent belongs to."""
        return name.replace(":", "-") if self._group_of[name] == "generated" else self._group_of[name]

    def scripted_names(self) -> list[str]:
        return [name for name, group in self._group_of.items() if group not in (CURRENT, SNAPSHOTS)]

    def selves(self, group: str) -> list[CompiledAgent | NetworkCopy]:
        return [entrant for entrant in self.groups.get(group, []) if isinstance(entrant, CompiledAgent | NetworkCopy)]

    def follow(self, weights: Weights, steps: int) -> None:
        """Bring the current policy up to date, and freeze a snapshot if one is due."""
        for entrant in self.selves(CURRENT):
            entrant.set_weights(weights)
        if (snapshots := self.selves(SNAPSHOTS)) and steps == 0:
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


def _copy_of(agent: Agent, name: str, handicap: float = 0.0) -> Entrant:
    # Unguarded, so that a weakness shows as a loss that can be learned from.
    if isinstance(agent.network, GraphNetwork):
        return NetworkCopy(name, handicap)
    return CompiledAgent(replace(agent, weights=dict(agent.weights)), name, max_loss=None)
