"""A bank described as data, as an agent file stores it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from throwdown.predictors import plan as p
from throwdown.predictors.names import GuessPlanner, require_room
from throwdown.support.errors import InputError, unknown

POOLINGS = {"mean": p.MEAN, "mixer": p.MIXER, "leader": p.LEADER, "credit": p.CREDIT}
MAX_ATTENTION_WEIGHT = 1e6


@dataclass(frozen=True)
class PredictorFamily:
    """Predictors that compete by likelihood for one vote at each decay."""

    predictors: Sequence[str]
    decays: Sequence[float]
    mirror_decays: Sequence[float] = ()
    """Further votes, on my own next move: what an opponent with these predictors would expect."""

    def panels(self) -> list[tuple[int, float, int]]:
        """The target, rate and pooling of each of its votes."""
        targets = (p.THEIR_MOVE, self.decays), (p.MY_MOVE, self.mirror_decays)
        return [(target, decay, p.LIKELIHOOD) for target, decays in targets for decay in decays]


@dataclass(frozen=True)
class PooledFamily:
    """Guesses or votes that are pooled in one of the other ways; see `pooling.py`."""

    pooling: str
    predictors: Sequence[str] = ()
    rates: Sequence[float] = (0,)
    """One vote each: a mixer's learning rates, or the decays of `leader` and `credit`. A mean has no use for one."""
    guesses_from: str = ""
    """An earlier family. The members are then all the guesses from that family's to this one's."""
    votes_from: str = ""
    """Likewise, for members that are votes."""

    def panels(self) -> list[tuple[int, float, int]]:
        if self.pooling not in POOLINGS:
            raise unknown("pooling", self.pooling, POOLINGS)
        target = p.MY_MOVE if self.pooling in ("leader", "credit") else p.THEIR_MOVE
        return [(target, rate, POOLINGS[self.pooling]) for rate in self.rates]


@dataclass(frozen=True)
class AttentionFamily:
    """Predictors whose strategies are weighed by learned heads, each of which gives a vote; see `attention.py`."""

    predictors: Sequence[str]
    weights: Sequence[Sequence[float]]
    """By head and kind of score."""
    biases: Sequence[Sequence[float]]
    """By head and strategy."""

    def panels(self) -> list[tuple[int, float, int]]:
        return [(p.THEIR_MOVE, 0, p.ATTENTION)] * len(self.weights)

    def plan(self, attention: Any, first_guess: int, first_panel: int) -> None:
        heads, strategies = len(self.weights), 3 * len(self.predictors)
        require_room("family with attention", 1 + bool(attention["count"]), 1)
        require_room("heads of attention", heads, p.MAX_HEADS)
        require_room("strategies", strategies, p.MAX_STRATEGIES)
        for name, shape in (("weights", (heads, p.STRATEGY_SCORES)), ("biases", (heads, strategies))):
            values = np.array(getattr(self, name), float)
            if values.shape != shape or not (abs(values) <= MAX_ATTENTION_WEIGHT).all():
                raise InputError(f"attention's {name} must be {shape[0]} by {shape[1]} numbers within a million")
            attention[name][:heads, : shape[1]] = values
        attention["first"], attention["count"], attention["first_panel"] = first_guess, strategies // 3, first_panel


Families = dict[str, PredictorFamily | PooledFamily | AttentionFamily]


@dataclass(frozen=True)
class BankSpec:
    families: Families
    mixers: Sequence[float] = ()
    """The learning rate of each mixer of all the guesses. Their votes come first."""
    meta_decays: Sequence[float] = ()
    """One more panel each, whose members are all the votes before."""
    habits: Sequence[str] = ()
    """Tables of kinds of move, for Dynamite, which the agent reads directly."""

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "BankSpec":
        families: Families = {}
        for name, family in data["families"].items():
            kind = PooledFamily if "pooling" in family else AttentionFamily if "biases" in family else PredictorFamily
            families[name] = kind(**family)
        return cls(families, data["mixers"], data["meta_decays"], data["habits"])

    @property
    def n_guesses(self) -> int:
        return sum(len(family.predictors) for family in self.families.values())

    @property
    def n_votes(self) -> int:
        return len(self.mixers) + sum(len(each.panels()) for each in self.families.values()) + len(self.meta_decays)


def plan_bank(spec: BankSpec, plan: Any) -> None:
    """Fill a zeroed `BankPlan`."""
    planner, panels = GuessPlanner(plan["guesses"]), _panels(spec)
    first_panel = len(spec.mixers)
    for family in spec.families.values():
        if isinstance(family, AttentionFamily):
            family.plan(plan["attention"], plan["guesses"]["n_guesses"], first_panel)
        first_panel += len(family.panels())
        for name in family.predictors:
            planner.add_guess(name)
    require_room("votes", len(panels), p.MAX_VOTES)
    require_room("habits", len(spec.habits), p.MAX_HABITS)
    if not all(members and 0 <= rate <= 1 for members, _, rate, _ in panels):
        raise InputError("every family of a bank needs predictors, and decays from 0 to 1")

    plan.n_panels, plan.n_habits = len(panels), len(spec.habits)
    first_score = 0
    for index, (members, target, rate, pooling) in enumerate(panels):
        plan.panels[index] = members.start, len(members), first_score, target, rate, pooling
        first_score += 0 if pooling == p.ATTENTION else len(members)
    require_room("scores", first_score, p.MAX_SCORES)
    for index, name in enumerate(spec.habits):
        plan.habit_source[index] = planner.source(name)


def _panels(spec: BankSpec) -> list[tuple[range, int, float, int]]:
    """Each vote's members, target, rate and pooling. Votes are numbered after the guesses."""
    first_vote, guesses = spec.n_guesses, 0
    panels = [(range(first_vote), p.THEIR_MOVE, rate, p.MIXER) for rate in spec.mixers]
    guess_starts, vote_starts = {}, {}
    for name, family in spec.families.items():
        guess_starts[name], vote_starts[name] = guesses, first_vote + len(panels)
        guesses += len(family.predictors)
        members = range(guess_starts[name], guesses)
        if isinstance(family, PooledFamily) and family.guesses_from:
            members = range(guess_starts[family.guesses_from], guesses)
        elif isinstance(family, PooledFamily) and family.votes_from:
            members = range(vote_starts[family.votes_from], vote_starts[name])
        panels += [(members, *manner) for manner in family.panels()]
    votes = range(first_vote, first_vote + len(panels))
    return panels + [(votes, p.THEIR_MOVE, decay, p.LIKELIHOOD) for decay in spec.meta_decays]
