"""The rule sets, and their parameters."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from throwdown.game.referee import NO_MOVE, MatchState
from throwdown.support.errors import InputError, require_range, unknown
from throwdown.support.specs import split_spec, typed_parameters

MAX_ROUNDS = 10_000_000

_CHOICES = {
    "invalid": ("forfeit", "lose-round"),
    "overspend": ("waterbomb", "forfeit"),
    "timeout": ("score", "draw"),
    "ranking": ("league", "score", "rounds"),
}


@dataclass(frozen=True)
class Rules:
    name: str = "classic"
    rounds: int = 1000
    """The match ends after this many rounds at the latest."""
    target: int = 0
    """The first to this score wins; 0 for no target."""
    moves: int = 3
    """3, or 5 with dynamite and waterbombs."""
    sticks: int = 0
    """Each player's dynamite."""
    pot: bool = False
    """Whether a draw adds its point to the next round's."""
    draw_points: float = 0.5
    """What each player scores for a drawn round."""
    margin: int = 0
    """A match with a smaller difference than this is drawn."""
    invalid: str = "forfeit"
    """What an invalid move costs: `forfeit` or `lose-round`."""
    overspend: str = "waterbomb"
    """What dynamite counts as when none is left: `waterbomb` or `forfeit`."""
    timeout: str = "score"
    """What decides a match that runs out of rounds short of its target: `score`, or it is a `draw`."""
    ranking: str = "league"
    """What orders a tournament: `league` points, total `score` or `rounds` won."""

    def __post_init__(self) -> None:
        require_range("rounds", self.rounds, 1, MAX_ROUNDS)
        for field in ("target", "sticks", "margin"):
            require_range(field, getattr(self, field), 0, MAX_ROUNDS)
        require_range("draw_points", self.draw_points, 0, 1)
        if self.moves not in (3, 5):
            raise InputError(f"moves must be 3 or 5, not {self.moves}")
        if self.sticks and self.moves == 3:
            raise InputError("sticks need rules with dynamite; add moves=5, or start from the dynamite rules")
        for field, choices in _CHOICES.items():
            if getattr(self, field) not in choices:
                raise unknown("value", getattr(self, field), choices, f'for "{field}"')

    @property
    def has_dynamite(self) -> bool:
        return self.moves == 5

    @property
    def spec(self) -> str:
        """The shortest text that `parse_rules` reads back as these rules."""
        name = self.name if self.name in RULE_SETS else "classic"
        standard = asdict(RULE_SETS[name]) | {"name": self.name}
        changes = [f"{key}={value}".lower() for key, value in asdict(self).items() if value != standard[key]]
        return f"{name}:{','.join(changes)}" if changes else name

    def with_rounds(self, rounds: int | None) -> "Rules":
        return self if rounds is None else replace(self, rounds=rounds)

    def opening(self, seed: int = 0) -> dict[str, Any]:
        """The fields of a `MatchState` before the first round."""
        return {
            "rounds": self.rounds,
            "target": self.target,
            "sticks": self.sticks,
            "moves": self.moves,
            "margin": self.margin,
            "draw_points": float(self.draw_points),
            "pot_grows": self.pot,
            "invalid_forfeits": self.invalid == "forfeit",
            "overspending_forfeits": self.overspend == "forfeit",
            "timeout_draws": self.timeout == "draw" and self.target > 0,
            "pot": 1,
            "my_sticks": self.sticks,
            "their_sticks": self.sticks,
            "my_last": NO_MOVE,
            "their_last": NO_MOVE,
            "random_state": np.uint64(seed),
        }

    def new_state(self) -> MatchState:
        return MatchState(**self.opening())


_DYNAMITE = Rules("dynamite", rounds=2000, target=1000, moves=5, sticks=100, pot=True, draw_points=0.0, timeout="draw")

RULE_SETS = {
    rules.name: rules
    for rules in (
        Rules("classic"),
        Rules("hundred", rounds=100, draw_points=0.0, invalid="lose-round", ranking="rounds"),
        Rules("kaggle", rounds=999, draw_points=0.0, margin=20),
        _DYNAMITE,
        replace(_DYNAMITE, name="dynamite-strict", rounds=2500, overspend="forfeit", timeout="score"),
    )
}


def parse_rules(spec: str | Rules) -> Rules:
    """A rule set by name, with any fields overridden: `dynamite:sticks=50,target=500`."""
    if isinstance(spec, Rules):
        return spec
    name, given = split_spec(spec)
    if name not in RULE_SETS:
        raise unknown("rule set", name, RULE_SETS)
    defaults = {key: value for key, value in asdict(RULE_SETS[name]).items() if key != "name"}
    return Rules(name, **typed_parameters(name, {key: text.lower() for key, text in given.items()}, defaults))
