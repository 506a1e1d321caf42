"""What an evaluation found out about one player."""

from dataclasses import dataclass, field, replace
from typing import Any

from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules
from throwdown.tournament.intervals import Estimate, average, mean_interval, total
from throwdown.tournament.series import Series

FCC_BOTS = ("quincy", "abbey", "kris", "mrugesh")
FCC_PASS_MARK = 0.6


def max_loss_of(entrant: Entrant) -> float | None:
    return getattr(entrant, "max_loss", None)


def trained_rules_of(entrant: Entrant) -> Rules | None:
    return getattr(getattr(entrant, "agent", None), "rules", None)


@dataclass(frozen=True)
class OpponentScore:
    net: Estimate
    """Own points less the opponent's, a match."""
    match_win_rate: float
    decisive_win_rate: float
    """Of the rounds that were not drawn, the share that it won."""
    forfeits: int
    """Matches that either side forfeited."""
    own_forfeits: int
    forfeit_reason: str | None
    trained_against: bool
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

    @classmethod
    def of(cls, series: Series, matches: int, weight: float = 1.0) -> "OpponentScore":
        """From the first matches of a series: later ones were played because of how these went."""
        player, opponent = series.entrants
        side = series.side(0, slice(matches))
        wins, losses = int(side.rounds_won.sum()), int(side.opponent.rounds_won.sum())
        decisive_win_rate = wins / (wins + losses) if wins else 0.0
        is_fcc = opponent.format == "zoo" and opponent.name in FCC_BOTS and series.rules.game.has_classic_moves
        return cls(
            net=mean_interval(side.net),
            match_win_rate=float(side.won.mean()),
            decisive_win_rate=decisive_win_rate,
            forfeits=int((side.forfeited | side.opponent.forfeited).sum()),
            own_forfeits=int(side.forfeited.sum()),
            forfeit_reason=series.first_fault(0) or series.first_fault(1),
            trained_against=opponent.name in getattr(player, "trained_against", ()),
            fcc_pass=decisive_win_rate >= FCC_PASS_MARK and not side.forfeited.any() if is_fcc else None,
            weight=weight,
            max_loss=max_loss_of(opponent),
            invalid_moves=int(side.invalid_moves.sum()),
            sticks_as_water=int(side.sticks_as_water.sum()),
            nets=tuple(side.net.tolist()),
            outcomes=tuple(((1.0 + side.won - side.opponent.won) / 2).tolist()),
        )

    def to_json(self) -> dict[str, Any]:
        return {"net": self.net.value, "ci95": self.net.ci95} | {
            key: value for key, value in vars(self).items() if key not in ("net", "nets", "outcomes")
        }


@dataclass(frozen=True)
class WorstOpponent:
    name: str
    net: Estimate
    """Over fresh matches, which had no part in picking it."""
    matches: int


@dataclass(frozen=True)
class Evaluation:
    player: str
    opponents: dict[str, OpponentScore]
    worst: WorstOpponent | None
    """None if exploitability was not asked for."""
    matches: int
    seed: int
    rules: Rules = field(default_factory=Rules)
    trained_rules: Rules | None = None
    """The rules that the player trained under, if it is an agent."""
    max_loss: float | None = None
    """What the player's guard allows, if it has one."""

    @property
    def trained_under_other_rules(self) -> bool:
        return self.trained_rules is not None and replace(self.trained_rules, name=self.rules.name) != self.rules

    @property
    def population_return(self) -> Estimate:
        scores = self.opponents.values()
        return average((score.net for score in scores), [score.weight for score in scores])

    @property
    def exploitability(self) -> Estimate | None:
        return self.worst.net.times(-1) if self.worst else None

    @property
    def aggregate(self) -> Estimate | None:
        return total([self.population_return, self.worst.net]) if self.worst else None

    @property
    def fcc_pass(self) -> bool | None:
        """Whether it passes freeCodeCamp's test, if it met all four of their bots."""
        verdicts = [score.fcc_pass for score in self.opponents.values() if score.fcc_pass is not None]
        return all(verdicts) if len(verdicts) == len(FCC_BOTS) else None

    def summary(self) -> dict[str, Any]:
        """The JSON without the scores by opponent."""
        figures: dict[str, Any] = {"player": self.player}
        for key in ("population_return", "exploitability", "aggregate"):
            estimate = getattr(self, key)
            figures |= estimate.to_json(key) if estimate else {key: None, f"{key}_ci95": None}
        return figures | {
            "worst_opponent": self.worst.name if self.worst else None,
            "fcc_pass": self.fcc_pass,
            "matches": self.matches,
            "seed": self.seed,
            "rules": self.rules.spec,
            "trained_rules": self.trained_rules and self.trained_rules.spec,
            "guarded": self.max_loss is not None,
            "max_loss": self.max_loss,
        }

    def to_json(self) -> dict[str, Any]:
        return self.summary() | {"opponents": {name: score.to_json() for name, score in self.opponents.items()}}
