"""The rule sets, and their parameters."""

import functools
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from throwdown.game.game_file import BUNDLED_GAMES, describe_game, parse_game, read_game_file
from throwdown.game.payoffs import CLASSIC, DYNAMITE, Game
from throwdown.game.referee import NO_MOVE, MatchState
from throwdown.support.errors import InputError, require_range, unknown
from throwdown.support.specs import split_spec, typed_parameters
from throwdown.support.text import safe

MAX_ROUNDS = 10_000_000
MAX_TITLE_LENGTH = 100

_CHOICES = {
    "invalid": ("forfeit", "lose-round"),
    "overspend": ("waterbomb", "forfeit"),
    "timeout": ("score", "draw"),
    "ranking": ("league", "score", "rounds"),
}
_GAMES_BY_MOVES = {len(game.names): game for game in (CLASSIC, DYNAMITE)}
_DYNAMITE_FIELDS = ("moves", "sticks", "overspend")
_GAME_FILE_SPEC = re.compile(r"(.+\.ya?ml)(:[^/\\]*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Rules:
    name: str = "classic"
    rounds: int = 1000
    """The match ends after this many rounds at the latest."""
    target: int = 0
    """The first to this score wins; 0 for no target."""
    moves: int = 3
    """How many moves the game has. In the rule sets, 5 asks for Dynamite's and 3 for rock, paper and scissors."""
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
    noise: float = 0.0
    """The chance that a thrown move is replaced by a random legal one."""
    game: Game = field(default=CLASSIC, hash=False)
    """The moves' names and the payoff table. It is slow to hash, and rules key several caches a match."""

    def __post_init__(self) -> None:
        if not self.game.has_classic_moves:
            object.__setattr__(self, "moves", len(self.game.names))
        elif self.moves in _GAMES_BY_MOVES:
            object.__setattr__(self, "game", _GAMES_BY_MOVES[self.moves])
        else:
            raise InputError(f"moves must be 3 or 5, not {self.moves}; any other game needs a game file")
        require_range("rounds", self.rounds, 1, MAX_ROUNDS)
        for key in ("target", "sticks", "margin"):
            require_range(key, getattr(self, key), 0, MAX_ROUNDS)
        require_range("draw_points", self.draw_points, 0, 1)
        require_range("noise", self.noise, 0, 1)
        if self.sticks and not self.has_dynamite:
            raise InputError("sticks need rules with dynamite; add moves=5, or start from the dynamite rules")
        for key, choices in _CHOICES.items():
            if getattr(self, key) not in choices:
                raise unknown("value", getattr(self, key), choices, f'for "{key}"')
        if self.invalid == "lose-round" and not all(max(row) > 0 for row in self.game.payoffs):
            raise InputError("invalid=lose-round needs a game in which every move beats another")

    @property
    def has_dynamite(self) -> bool:
        return self.game.has_dynamite

    @property
    def spec(self) -> str:
        """The shortest text that `parse_rules` reads back as these rules. For a game file's, it names the file."""
        # Another game must not pass for a built-in one in a table of results.
        own_name = f"custom-{self.name}" if self.name.lower() in RULE_NAMES else self.name
        standard = self._standard() or _plain_rules(own_name, self.game)
        usual = standard._parameters()
        changes = [f"{key}={value}".lower() for key, value in self._parameters().items() if value != usual[key]]
        return f"{standard.name}:{','.join(changes)}" if changes else standard.name

    def to_json(self) -> str | dict[str, Any]:
        """What `stored_rules` reads back: the spec, or for a game file's rules, all that the file said."""
        return self.spec if self._standard() else {"name": self.name, **describe_game(self.game), **self._parameters()}

    def require_classic_moves(self, subject: str) -> None:
        """For what is tied to rock, paper and scissors, with or without dynamite."""
        if not self.game.has_classic_moves:
            raise InputError(f"{subject} knows only rock-paper-scissors and Dynamite, not the game {self.name}")

    def with_rounds(self, rounds: int | None) -> "Rules":
        return self if rounds is None else replace(self, rounds=rounds)

    def opening(self, seed: int = 0) -> dict[str, Any]:
        """The fields of a `MatchState` before the first round."""
        return {
            "rounds": self.rounds,
            "target": self.target,
            "sticks": self.sticks,
            "moves": self.moves,
            "has_dynamite": self.has_dynamite,
            "has_classic_moves": self.game.has_classic_moves,
            "noise": float(self.noise),
            "payoffs": self.game.padded_payoffs,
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

    def _standard(self) -> "Rules | None":
        """The rule set or bundled game that these rules vary."""
        if self.game.has_classic_moves:
            return RULE_SETS.get(self.name, RULE_SETS["classic"])
        bundled = _bundled_rules(self.name) if self.name in BUNDLED_GAMES else None
        return bundled if bundled and bundled.game == self.game else None

    def _parameters(self) -> dict[str, Any]:
        """The fields that a spec can set."""
        fixed = ("name", "game", *(() if self.game.has_classic_moves else _DYNAMITE_FIELDS))
        return {each.name: getattr(self, each.name) for each in fields(self) if each.name not in fixed}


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
RULE_NAMES = (*RULE_SETS, *BUNDLED_GAMES)

RulesLike = Rules | str | os.PathLike[str] | Mapping[str, Any]


def parse_rules(spec: RulesLike) -> Rules:
    """A rule set, a bundled game or a game file, with any fields overridden: `dynamite:sticks=50`, `my.yaml:noise=0.1`.

    A mapping is read as a game file's contents.
    """
    if isinstance(spec, Rules):
        return spec
    if isinstance(spec, os.PathLike):
        return _file_rules(Path(spec))
    if isinstance(spec, str) and (found := _GAME_FILE_SPEC.fullmatch(spec.strip())):
        path = Path(os.path.expanduser(found[1]))  # noqa: PTH111  It raises nothing for an unknown user.
        return _changed(_file_rules(path), split_spec(found[2] or "")[1])
    return stored_rules(spec)


def stored_rules(stored: str | Mapping[str, Any]) -> Rules:
    """The rules that `Rules.to_json` gave. It opens no file of the user's, so it suits text from elsewhere."""
    if not isinstance(stored, str):
        return _described_rules(stored, "game")
    name, given = split_spec(stored)
    if name not in RULE_NAMES:
        raise unknown("rule set", name, [*RULE_NAMES, "FILE.yaml"])
    return _changed(RULE_SETS.get(name) or _bundled_rules(name), given)


@functools.cache
def _bundled_rules(name: str) -> Rules:
    return _described_rules(read_game_file(BUNDLED_GAMES[name]), name)


def _file_rules(path: Path) -> Rules:
    description = read_game_file(path)
    try:
        return _described_rules(description, path.name)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _described_rules(description: Any, name: str) -> Rules:
    game, given = parse_game(description)
    return _changed(_plain_rules(safe(given.pop("name", name))[:MAX_TITLE_LENGTH], game), given)


def _plain_rules(name: str, game: Game) -> Rules:
    return Rules(name, draw_points=0.0, game=game)


def _changed(rules: Rules, given: Mapping[str, str]) -> Rules:
    lowered = {key: text.lower() for key, text in given.items()}
    return replace(rules, **typed_parameters(rules.name, lowered, rules._parameters()))
