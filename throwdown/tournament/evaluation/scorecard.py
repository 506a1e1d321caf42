"""What an evaluation found out about one player."""

from dataclasses import dataclass
from typing import Any

from throwdown.tournament.intervals import Estimate, average, mean_interval, total
from throwdown.tournament.series import Series

FCC_BOTS = ("quincy", "abbey", "kris", "mrugesh")
FCC_PASS_MARK = 0.6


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

    @classmethod
    def of(cls, series: Series, matches: int) -> "OpponentScore":
        """From the first matches of a series: later ones were played because of how these went."""
        player, opponent = series.entrants
        side = series.side(0, slice(matches))
        wins, losses = int(side.rounds_won.sum()), int(side.opponent.rounds_won.sum())
        decisive_win_rate = wins / (wins + losses) if wins else 0.0
        is_fcc = opponent.format == "zoo" and opponent.name in FCC_BOTS
        return cls(
            net=mean_interval(side.net),
            match_win_rate=float(side.won.mean()),
            decisive_win_rate=decisive_win_rate,
            forfeits=int((side.forfeited | side.opponent.forfeited).sum()),
            own_forfeits=int(side.forfeited.sum()),
            forfeit_reason=series.first_fault(0) or series.first_fault(1),
            trained_against=opponent.name in getattr(player, "trained_against", ()),
            fcc_pass=decisive_win_rate >= FCC_PASS_MARK and not side.forfeited.any() if is_fcc else None,
        )

    def to_json(self) -> dict[str, Any]:
        return {"net": self.net.value, "ci95": self.net.ci95} | {
            key: value for key, value in vars(self).items() if key != "net"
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

    @property
    def population_return(self) -> Estimate:
        return average(score.net for score in self.opponents.values())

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
        }

    def to_json(self) -> dict[str, Any]:
        return self.summary() | {"opponents": {name: score.to_json() for name, score in self.opponents.items()}}
