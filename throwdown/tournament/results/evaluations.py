"""The results of an evaluation: each player's scores against each opponent, and over them all."""

import contextlib
import itertools
from collections.abc import Callable, Sequence
from dataclasses import InitVar, dataclass, field, replace
from typing import Any

import numpy as np

from throwdown.game.rules import Rules
from throwdown.tournament.results.measures.worst_opponent import WorstOpponent, find_worst_opponent
from throwdown.tournament.results.pairing import Pairing, by_seat, move_shares
from throwdown.tournament.results.results import Results
from throwdown.tournament.results.seed_folders import merged, with_folders
from throwdown.tournament.results.series import Series
from throwdown.tournament.results.statistics import Estimate, Figures, as_json, average, mean_interval, total
from throwdown.tournament.results.storage.settings import Settings
from throwdown.tournament.results.tables import Headline, heading

FCC_BOTS = ("quincy", "abbey", "kris", "mrugesh")
FCC_PASS_MARK = 0.6


@dataclass(frozen=True)
class OpponentScore:
    """One player's scores against one opponent."""

    net: Estimate
    """Own points less the opponent's, a match; or under an `end_chance`, a round."""
    match_win_rate: float
    """The share of the matches that it won."""
    decisive_win_rate: float
    """Of the rounds that were not drawn, the share that it won."""
    forfeits: int
    """Matches that either side forfeited."""
    own_forfeits: int
    forfeit_reason: str | None
    trained_against: bool | None
    """None if that is not known."""
    fcc_pass: bool | None
    """Whether it meets freeCodeCamp's mark, if this is one of their bots."""
    weight: float = 1.0
    """Its weight in the population return."""
    max_loss: float | None = None
    """What the opponent's guard allows, if it has one."""
    invalid_moves: int = 0
    sticks_as_water: int = 0
    """Over all these matches: rounds in which the player gave no valid move, or threw a stick that it lacked."""
    nets: tuple[float, ...] = field(default=(), repr=False)
    outcomes: tuple[float, ...] = field(default=(), repr=False)
    """Match by match: 1 for a win, 0 for a loss, and a half if neither side won."""
    score: Estimate | None = None
    """Its own points likewise, in a game of `payoffs`."""

    @classmethod
    def of(cls, pairing: Pairing) -> "OpponentScore":
        series, mirrored = pairing.series, pairing.mirrored()
        (player, opponent), rules, forfeited = series.participants, series.rules, pairing.own("forfeited")
        wins, losses = int(pairing.rounds_won.sum()), int(mirrored.rounds_won.sum())
        decisive_win_rate = wins / (wins + losses) if wins else 0.0
        is_fcc = opponent.format == "zoo" and opponent.name in FCC_BOTS and rules.game.has_classic_moves
        return cls(
            net=mean_interval(pairing.comparable(pairing.nets)),
            match_win_rate=float(pairing.won.mean()),
            decisive_win_rate=decisive_win_rate,
            forfeits=int((forfeited | mirrored.own("forfeited")).sum()),
            own_forfeits=int(forfeited.sum()),
            forfeit_reason=series.first_fault(0) or series.first_fault(1),
            trained_against=None if player.trained_against is None else opponent.name in player.trained_against,
            fcc_pass=decisive_win_rate >= FCC_PASS_MARK and not forfeited.any() if is_fcc else None,
            weight=pairing.weight,
            max_loss=opponent.max_loss,
            invalid_moves=int(pairing.own("invalid_moves").sum()),
            sticks_as_water=int(pairing.own("sticks_as_water").sum()),
            nets=tuple(pairing.nets.tolist()),
            outcomes=tuple(pairing.outcomes.tolist()),
            score=mean_interval(pairing.utilities) if rules.pays_both else None,
        )

    @property
    def utility(self) -> Estimate:
        """What counts in the population return."""
        return self.score or self.net

    def to_json(self) -> dict[str, Any]:
        rest = {key: value for key, value in vars(self).items() if key not in ("net", "nets", "outcomes", "score")}
        score = self.score.to_json("score") if self.score else {}
        return {"net": self.net.value, "ci95": self.net.ci95} | score | rest


@dataclass(frozen=True, repr=False)
class Evaluation:
    """One player's scores against a population of opponents."""

    player: str
    """Its name."""
    opponents: dict[str, OpponentScore]
    """Its scores against each opponent, by name."""
    worst: WorstOpponent | None
    """None if exploitability was not asked for, or the game is not zero-sum."""
    matches: int
    seed: int
    rules: Rules = field(default_factory=Rules)
    trained_rules: Rules | None = None
    """The rules that the player trained under, if it is an agent."""
    max_loss: float | None = None
    """What the player's guard allows, if it has one."""
    pairings: InitVar[Sequence[Pairing]] = ()
    """The matches behind `opponents`. They are no field, so that equal scores are equal evaluations."""

    def __post_init__(self, pairings: Sequence[Pairing]) -> None:
        vars(self)["pairings"] = [pairing.named(self.player) for pairing in pairings]

    def __repr__(self) -> str:
        figures = f"population_return={self.population_return}, exploitability={self.exploitability}"
        return f"Evaluation({self.player!r} against {len(self.opponents)} opponents, {figures})"

    @property
    def row(self) -> list[Pairing]:
        return vars(self)["pairings"]

    @property
    def move_shares(self) -> dict[str, float]:
        """How often it chose each move."""
        counts = (pairing.own("chosen").sum(axis=0, dtype=np.int64) for pairing in self.row)
        return move_shares(sum(counts, np.zeros(len(self.rules.move_names))), self.rules.move_names)

    @property
    def trained_under_other_rules(self) -> bool:
        return self.trained_rules is not None and replace(self.trained_rules, name=self.rules.name) != self.rules

    @property
    def population_return(self) -> Estimate:
        """Its mean utility over the opponents, each by its weight."""
        scores = self.opponents.values()
        return average((score.utility for score in scores), [score.weight for score in scores])

    @property
    def exploitability(self) -> Estimate | None:
        """What its worst opponent gains a match, if that was measured."""
        return self.worst.net.times(-1) if self.worst else None

    @property
    def aggregate(self) -> Estimate | None:
        """The population return less the exploitability."""
        return total([self.population_return, self.worst.net]) if self.worst else None

    @property
    def fcc_pass(self) -> bool | None:
        """Whether it passes freeCodeCamp's test, if it met all four of their bots."""
        verdicts = [score.fcc_pass for score in self.opponents.values() if score.fcc_pass is not None]
        return all(verdicts) if len(verdicts) == len(FCC_BOTS) else None

    def figures(self) -> Figures:
        return {
            "player": self.player,
            "population_return": self.population_return,
            "exploitability": self.exploitability,
            "aggregate": self.aggregate,
            "worst_opponent": self.worst.name if self.worst else None,
            "fcc_pass": self.fcc_pass,
            "per": self.rules.per,
            "matches": self.matches,
            "seed": self.seed,
            "rules": self.rules.spec,
            "trained_rules": self.trained_rules and self.trained_rules.spec,
            "guarded": self.max_loss is not None,
            "max_loss": self.max_loss,
            **by_seat(self.row),
        } | {f"chose_{move}": share for move, share in self.move_shares.items()}

    def summary(self) -> dict[str, Any]:
        """The JSON without the scores by opponent."""
        return as_json(self.figures())

    def to_json(self) -> dict[str, Any]:
        return self.summary() | {"opponents": {name: score.to_json() for name, score in self.opponents.items()}}


class NotStored(Exception):
    """A match that finding the worst opponent needs is not in the log."""


class Evaluations(Results, list[Evaluation]):
    """A list of one `Evaluation` a player, with the tables, plots and comparisons of `Results`."""

    kind, ranking = "evaluation", ""

    def __init__(self, evaluations: Sequence[Evaluation] = ()) -> None:
        list.__init__(self, evaluations)

    @classmethod
    def of(
        cls, settings: Settings, all_series: Sequence[Series], play: Callable[[Sequence[Series]], None] | None
    ) -> "Evaluations":
        """From each player's first matches. With `play`, which gets more of them played, it finds exploitability."""
        evaluations = cls()
        for player, grouped in itertools.groupby(all_series, key=lambda series: series.participants[0]):
            # Any later matches are played because of how these went, so they would bias the scores.
            row = [Pairing(series, 0, slice(settings.matches)) for series in grouped]
            met = [pairing for pairing in row if len(pairing.records)]
            scores, worst = {pairing.opponent: OpponentScore.of(pairing) for pairing in met}, None
            if play and settings.rules.is_zero_sum:
                with contextlib.suppress(NotStored):
                    play(own := [pairing.series for pairing in row])
                    worst = find_worst_opponent(own, play)
            if met:
                played = settings.matches, settings.seed, settings.rules, player.trained_rules, player.max_loss
                evaluations.append(Evaluation(player.name, scores, worst, *played, met))
        return evaluations

    @property
    def rules(self) -> Rules:  # type: ignore[override]
        return self[0].rules

    @property
    def rows(self) -> dict[str, list[Pairing]]:
        return {evaluation.player: evaluation.row for evaluation in self}

    @property
    def pairings(self) -> list[Pairing]:  # type: ignore[override]
        return [pairing for evaluation in self for pairing in evaluation.row]

    def to_json(self) -> list[dict[str, Any]]:
        folders = map(as_json, merged(self._figures()))
        return with_folders([evaluation.to_json() for evaluation in self], folders)

    def _figures(self) -> list[Figures]:
        return [evaluation.figures() for evaluation in self]

    def merit(self, figures: Figures) -> float:
        return figures[self._headline().key].value

    def _headline(self) -> Headline:
        key = "aggregate" if all(evaluation.worst for evaluation in self) else "population_return"
        return Headline(key, heading(key), 1)
