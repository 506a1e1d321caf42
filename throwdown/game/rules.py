"""The rule sets, and their parameters."""

import functools
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from throwdown.game.game_file import (
    BUNDLED_GAMES,
    describe_game,
    not_a_game_file,
    note_reading,
    parse_game,
    read_game_file,
)
from throwdown.game.payoffs import CLASSIC, DYNAMITE, Game
from throwdown.game.referee import MAX_MOVES, NO_MOVE, MatchState, utility_of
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
    """A game, and all else that decides a match. `parse_rules` makes one from a name or a file."""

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
    end_chance: float = 0.0
    """The chance that the match ends after each round. No player can foresee it."""
    pays_both: bool = False
    """Whether each player scores its own cell, as under `payoffs`. Under `beats` only a round's winner scores."""
    min_rounds: int = 0
    """The match does not end by chance before this. Without an `end_chance`, its length is drawn evenly from here."""
    seat: int = 0
    """Where the seats differ, the player's own, 1 or 2, from which `game` is seen. At 0, it takes both."""

    def __post_init__(self) -> None:
        if not self.game.has_classic_moves:
            self._take_on_game()
        elif self.moves in _GAMES_BY_MOVES:
            object.__setattr__(self, "game", _GAMES_BY_MOVES[self.moves])
        else:
            raise InputError(f"moves must be 3 or 5, not {self.moves}; any other game needs a game file")
        require_range("rounds", self.rounds, 1, MAX_ROUNDS)
        for key in ("target", "sticks", "margin", "min_rounds"):
            require_range(key, getattr(self, key), 0, MAX_ROUNDS)
        for key in ("draw_points", "noise", "end_chance"):
            require_range(key, getattr(self, key), 0, 1)
        require_range("seat", self.seat, 0, 0 if self.game.is_symmetric else 2)
        if self.sticks and not self.has_dynamite:
            raise InputError("sticks need rules with dynamite; add moves=5, or start from the dynamite rules")
        for key, choices in _CHOICES.items():
            if getattr(self, key) not in choices:
                raise unknown("value", getattr(self, key), choices, f'for "{key}"')
        rows = self.game.payoffs + self.game.mirrored.payoffs
        if self.invalid == "lose-round" and self.is_zero_sum and not all(max(row) > 0 for row in rows):
            raise InputError("invalid=lose-round needs a game in which every move beats another")
        if self.draw_points and self.pays_both:
            raise InputError("draw_points go with `beats`; under `payoffs` the table says what a draw scores")
        if self.pot:
            self.require_zero_sum("a pot")
        if self.pot and not self.game.is_symmetric:
            raise InputError(f"a pot needs a game whose seats are alike, and those of {self.name} differ")

    def _take_on_game(self) -> None:
        """Check a table, which may come straight from Python, and set the fields that follow from it."""
        for game in self.game, self.game.mirrored:
            rows, columns = len(game.names), len(game.mirrored.names)
            require_range("the number of moves", rows, 2, MAX_MOVES)
            if list(map(len, game.payoffs)) != [columns] * rows:
                raise InputError(f"the payoffs must be {rows} rows of {columns}: one for each move of either seat")
        vars(self).update(moves=len(self.game.names))
        if not ((self.is_zero_sum and self.game.is_symmetric) or self.pays_both):
            ranking = "score" if self.ranking == Rules.ranking else self.ranking
            vars(self).update(pays_both=True, draw_points=0.0, ranking=ranking)

    @property
    def is_zero_sum(self) -> bool:
        """Whether one player's utility is always the other's loss."""
        return self.game.is_zero_sum

    @functools.cached_property
    def mirrored(self) -> "Rules":
        """The rules as the opponent has them."""
        if self.game.is_symmetric:
            return self
        return replace(self, game=self.game.mirrored, seat=1 if self.seat == 2 else 2)

    @functools.cached_property
    def seatings(self) -> tuple["Rules", ...]:
        """The rules from each seat that a player takes in turn."""
        return (self,) if self.seat or self.game.is_symmetric else (replace(self, seat=1), self.mirrored)

    def from_seat(self, seat: int) -> "Rules":
        """The rules as that seat has them. Where the seats are alike, `seat` is 0."""
        rules = self.seatings[0]
        return rules if seat in (0, rules.seat) else rules.mirrored

    @functools.cached_property
    def move_names(self) -> tuple[str, ...]:
        """Those of either seat."""
        game = self.first_seats_game
        return tuple(dict.fromkeys(game.names + game.mirrored.names))

    @property
    def opponents_rules(self) -> "Rules":
        """What an opponent must be able to play: the other seat, or both."""
        return self.mirrored if self.seat else self

    @property
    def first_seats_game(self) -> Game:
        """The game as its file describes it."""
        return self.game.mirrored if self.seat == 2 else self.game

    @property
    def scale(self) -> float:
        """The table's own unit; see `Game.scale`."""
        return self.game.scale

    @property
    def ends_by_chance(self) -> bool:
        """Whether a match's length is luck."""
        return (self.end_chance > 0 or self.min_rounds > 0) and self.min_rounds < self.rounds

    @property
    def per(self) -> str:
        """What results are a mean over: a `match`, or where a match's length is luck, a `round`."""
        return "round" if self.ends_by_chance else "match"

    @property
    def has_chance(self) -> bool:
        """Whether the referee draws lots, for noise or for the end, and so needs a seed."""
        return self.noise > 0 or self.ends_by_chance

    @property
    def has_dynamite(self) -> bool:
        """Whether the game has Dynamite's five moves."""
        return self.game.has_dynamite

    @property
    def spec(self) -> str:
        """The shortest text that `parse_rules` reads back as these rules. For a game file's, it names the file."""
        # Another game must not pass for a built-in one in a table of results.
        own_name = f"custom-{self.name}" if self.name.lower() in RULE_NAMES else self.name
        standard = self._standard() or _plain_rules(own_name, self.first_seats_game, self.pays_both)
        usual = standard._parameters()
        changes = [f"{key}={value}".lower() for key, value in self._parameters().items() if value != usual[key]]
        return f"{standard.name}:{','.join(changes)}" if changes else standard.name

    def to_json(self) -> str | dict[str, Any]:
        """What `stored_rules` reads back: the spec, or for a game file's rules, all that the file said."""
        if self._standard():
            return self.spec
        # Stored results know an agent by a digest that covers its rules, so unused later fields must not show.
        later = ("end_chance", "min_rounds", "seat")
        parameters = {key: value for key, value in self._parameters().items() if value or key not in later}
        return {"name": self.name, **describe_game(self.first_seats_game, self.pays_both), **parameters}

    def utility(self, my_score: Any, their_score: Any) -> Any:
        """What a player plays for: its own score under `payoffs`, and its lead under `beats`.

        `my_score` and `their_score` are numbers or arrays, for a round, a match or a mean.
        """
        return utility_of(self.pays_both, my_score, their_score)

    def require_zero_sum(self, subject: str) -> None:
        """For what has no meaning where both players can gain. `subject` opens the refusal."""
        if not self.is_zero_sum:
            raise InputError(f"{subject} needs a zero-sum game, and in {self.name} one's gain is not the other's loss")

    @property
    def has_cooperation(self) -> bool:
        """Whether it is a symmetric game of two moves in which both can gain, so that one of them is to cooperate."""
        return self.game.is_symmetric and self.moves == 2 and not self.is_zero_sum

    @property
    def has_guard(self) -> bool:
        """Whether a round has a fair value, which an agent's guard can hold the opponent to."""
        return self.is_zero_sum or self.game.is_symmetric

    def require_guard(self) -> None:
        if not self.has_guard:
            raise InputError(f"the guard needs a game that is zero-sum or symmetric, which {self.name} is not")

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
            "their_moves": len(self.game.mirrored.names),
            "seat": self.seat,
            "is_symmetric": self.game.is_symmetric,
            "has_dynamite": self.has_dynamite,
            "has_classic_moves": self.game.has_classic_moves,
            "pays_both": self.pays_both,
            "is_zero_sum": self.is_zero_sum,
            "scale": self.scale,
            "noise": float(self.noise),
            "end_chance": float(self.end_chance),
            "min_rounds": self.min_rounds if self.ends_by_chance else 0,
            "payoffs": self.game.padded_payoffs,
            "their_payoffs": self.game.mirrored.padded_payoffs,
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

    @property
    def _is_rule_set(self) -> bool:
        return self.game.has_classic_moves and not self.pays_both

    def _standard(self) -> "Rules | None":
        """The rule set or bundled game that these rules vary."""
        if self._is_rule_set:
            return RULE_SETS.get(self.name, RULE_SETS["classic"])
        bundled = _bundled_rules(self.name) if self.name in BUNDLED_GAMES else None
        return (
            bundled
            if bundled and (bundled.game, bundled.pays_both) == (self.first_seats_game, self.pays_both)
            else None
        )

    def _parameters(self) -> dict[str, Any]:
        """The fields that a spec can set."""
        fixed = ("name", "game", "pays_both", *(() if self._is_rule_set else _DYNAMITE_FIELDS))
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
        return with_fields(_file_rules(path), split_spec(found[2] or "")[1])
    if isinstance(spec, str) and "." in (file := spec.partition(":")[0]) and os.path.isfile(file):  # noqa: PTH113
        raise not_a_game_file(Path(file))
    return stored_rules(spec) if isinstance(spec, str) else _noted(spec, "game")


def stored_rules(stored: str | Mapping[str, Any]) -> Rules:
    """The rules that `Rules.to_json` gave. It opens no file of the user's, so it suits text from elsewhere."""
    if not isinstance(stored, str):
        return _described_rules(stored, "game")
    if stored.lower().startswith("generated:"):
        raise InputError("generated tables are drawn anew for each match, so they are for a config or an environment")
    name, given = split_spec(stored)
    if name not in RULE_NAMES:
        raise unknown("rule set", name, [*RULE_NAMES, "FILE.yaml"])
    return with_fields(RULE_SETS.get(name) or _bundled_rules(name), given)


@functools.cache
def _bundled_rules(name: str) -> Rules:
    return _described_rules(read_game_file(BUNDLED_GAMES[name]), name)


def _file_rules(path: Path) -> Rules:
    description = read_game_file(path)
    try:
        return _noted(description, path.name)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _noted(description: Any, name: str) -> Rules:
    rules = _described_rules(description, name)
    note_reading(description, rules.game)
    return rules


def _described_rules(description: Any, name: str) -> Rules:
    game, pays_both, given = parse_game(description)
    return with_fields(_plain_rules(safe(given.pop("name", name))[:MAX_TITLE_LENGTH], game, pays_both), given)


def _plain_rules(name: str, game: Game, pays_both: bool) -> Rules:
    return Rules(name, draw_points=0.0, ranking="score" if pays_both else "league", game=game, pays_both=pays_both)


def with_fields(rules: Rules, given: Mapping[str, str]) -> Rules:
    lowered = {key: text.lower() for key, text in given.items()}
    values = typed_parameters(rules.name, lowered, rules._parameters())
    return replace(
        rules, game=rules.first_seats_game.mirrored if values["seat"] == 2 else rules.first_seats_game, **values
    )
