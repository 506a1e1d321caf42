"""What an audit found, as figures, tables and a plot."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from throwdown.auditing.character import Character
from throwdown.support.numbers import decimals_for
from throwdown.support.tables import Table
from throwdown.tournament import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


@dataclass(frozen=True, repr=False)
class Audit:
    """What `audit` found. It shows itself as tables."""

    player: str
    """Its name."""
    takes: dict[str, Estimate]
    """What each adversary gains a match, over the fair value of its rounds."""
    max_loss: float | None
    """What the player's guard promises, in points, if it has one."""
    exploiter_steps: int
    matches: int
    seed: int
    forfeit_reason: str | None
    """Why a match was forfeited, if any was. The figures then measure the fault, not the play."""
    bound_proved: bool = True
    """Whether there is a `max_loss` that is proved to hold. Under Dynamite with noise or an `end_chance` it is not."""
    rules: str = "classic"
    exploiter_start: str | None = None
    """What the exploiter's training began from: `champion` or `scratch`."""
    fair_value: float = 0.0
    """What a round is fairly worth to an adversary: a zero-sum game's value, or else the most that both can have."""
    exploiter_rounds: dict[str, float] = field(default_factory=dict)
    """How the exploiter gains: the share of the rounds that each pair of moves had, with its own first."""
    character: Character | None = None
    """In a symmetric game of two moves in which both can gain, how the player behaves."""
    invaders: dict[str, Estimate] = field(default_factory=dict)
    """In such a game, the chance that one of each zoo bot takes over a population of the player."""
    population: int = 0
    """That population's size, with the invader."""

    def to_json(self) -> dict[str, Any]:
        plain = {key: value for key, value in vars(self).items() if key != "takes"}
        return plain | {
            "adversaries": {name: {"takes": each.value, "ci95": each.ci95} for name, each in self.takes.items()},
            "character": self.character and asdict(self.character),
            "invaders": {name: {"chance": each.value, "ci95": each.ci95} for name, each in self.invaders.items()},
        }

    def table(self) -> "DataFrame":
        """A row a figure, with its `value` and `ci95`, indexed by `measure` and `of`."""
        from pandas import DataFrame

        rows = [
            (measure, name, each.value, each.ci95)
            for measure, figures in self._figures().items()
            for name, each in figures.items()
        ]
        return DataFrame(rows, columns=["measure", "of", "value", "ci95"]).set_index(["measure", "of"])

    def plot(self) -> "Figure":
        """A panel of bars for each of its tables."""
        from throwdown.tournament.results.plots import bar_panels

        figures, cooperates = self._figures(), "Chance of cooperating; the player's own move is first"
        panels = {
            "Gain a match over the fair value; the line is the guard's bound": (figures["takes"], self.max_loss),
            "Share of the exploiter's rounds; its own move is first": (figures["exploiter_rounds"], None),
            cooperates: (figures["cooperates"], None),
            "Chance of invading; the line is drift alone": (figures["invades"], 1 / (self.population or 1)),
        }
        return bar_panels({title: panel for title, panel in panels.items() if panel[0]})

    def tables(self) -> list[Table]:
        methods = {
            "clone": "runs its own copy, with another seed, and counters it",
            "reader": "reads the mixed strategy and best-responds",
            "exploiter": f"trained against it for {self.exploiter_steps:,} steps, from {self.exploiter_start}",
        }
        spec = f"+z.{1 + decimals_for([self.max_loss or self.fair_value])}f"
        takes = [[name, format(each, spec), methods[name]] for name, each in self.takes.items()]
        rounds = [[pair, f"{share:.1%}"] for pair, share in self.exploiter_rounds.items()]
        tables = [Table(["Adversary", "Takes a match", ""], takes), Table(["Exploiter v player", "Rounds"], rounds)]
        if self.character:
            chances = {key: f"{chance:.1%}" for key, chance in self.character.cooperates.items()}
            traits = {name.capitalize(): "yes" if has else "no" for name, has in self._traits().items()}
            after = ["Cooperates\nfirst", *(f"After\n{joint}" for joint in list(chances)[1:])]
            tables.append(Table([*after, *traits], [[*chances.values(), *traits.values()]]))
        invaders = [[name, f"{chance:.3f}"] for name, chance in self.invaders.items()]
        tables.append(Table(["Invader", f"Takes over {self.population - 1} of it"], invaders))
        return [table for table in tables if table.rows]

    def notes(self) -> list[str]:
        notes = [f"Some matches were forfeited: {self.forfeit_reason.splitlines()[0]}"] if self.forfeit_reason else []
        if self.fair_value and self.takes:
            notes.append(f"What an adversary takes is its gain over the fair value, {self.fair_value:.4g} a round.")
        if self.bound_proved:
            notes.append(f"Its guard bounds the expected loss at {self.max_loss:g} a match.")
        elif self.max_loss is not None:
            notes.append(f"Its guard aims to lose at most {self.max_loss:g}.")
            notes.append("Under Dynamite with noise or an end_chance, that is not proved.")
        if self.character:
            notes.append("C is to cooperate and D to defect; in CD, the player cooperated and its partner defected.")
        if self.invaders:
            notes.append(f"An invader that is no better or worse has a chance of {1 / self.population:.3g}.")
        return [*notes, f"Rules {self.rules}; {self.matches} matches each; ± is a 95% interval; seed {self.seed}"]

    def __repr__(self) -> str:
        return "\n\n".join([self.player, *(table.text() for table in self.tables()), "\n".join(self.notes())])

    def _repr_html_(self) -> str:
        notes = Table([self.player], [[note] for note in self.notes()])
        return "".join(table.html() for table in [*self.tables(), notes])

    def _traits(self) -> dict[str, bool]:
        return {name: getattr(self.character, name) for name in ("nice", "retaliates", "forgives") if self.character}

    def _figures(self) -> dict[str, dict[str, Estimate]]:
        exact: dict[str, Any] = {"exploiter_rounds": self.exploiter_rounds, "is": self._traits()}
        exact["cooperates"] = self.character.cooperates if self.character else {}
        estimates = {key: {name: Estimate(float(value)) for name, value in row.items()} for key, row in exact.items()}
        return {"takes": self.takes, **estimates, "invades": self.invaders}
