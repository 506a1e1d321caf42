"""Declaring a zoo bot. Put this in any file of `zoo/`, and it is listed, tested and playable by name:

    class Bias(Record):
        chance: float

    @bot("stubborn", "Mostly rock.", parameters={"chance": Parameter(0.9, "how often", low=0, high=1)})
    @kernel
    def stubborn(match: MatchState, bias: Bias, memory: Nothing) -> int:
        return ROCK if uniform(match) < bias.chance else random_classic(match)

`@bot` also takes a `Player` subclass, whose constructor gets the parameters as keywords.
"""

import contextlib
import functools
import importlib
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeVar

from throwdown.compiled.pointers import argument_records
from throwdown.engine.program import CompiledEntrant, Program
from throwdown.game.entrant import Entrant
from throwdown.game.moves import cooperative_move
from throwdown.game.payoffs import CLASSIC, DYNAMITE, Game, PayoffTable
from throwdown.game.player import Player
from throwdown.game.rules import Rules, parse_rules
from throwdown.opponents.first_release import FIRST_STAMPS
from throwdown.support.errors import InputError, option, require_range
from throwdown.support.specs import typed_parameters

Body = TypeVar("Body", bound=Callable[..., Any])
Values = tuple[tuple[str, Any], ...]

_DECLARED: dict[str, "Bot"] = {}


class Plays(Enum):
    """The rules that a bot can play. Each value completes "it plays ... rules"."""

    ANY = "any"
    ZERO_SUM = "zero-sum"
    STANDARD = "classic and dynamite"
    CLASSIC = "three-move"
    DYNAMITE = "dynamite"
    TWO_MOVES = "symmetric, two-move, non-zero-sum"
    DILEMMA = "prisoner's dilemma"

    def covers(self, game: Game) -> bool:
        if self is Plays.DILEMMA and Plays.TWO_MOVES.covers(game):
            (reward, sucker), (temptation, punishment) = cooperation_first(game.payoffs)
            return temptation > reward > punishment > sucker
        return {
            Plays.ANY: True,
            Plays.ZERO_SUM: game.is_zero_sum,
            Plays.STANDARD: game.has_classic_moves,
            Plays.CLASSIC: game == CLASSIC,
            Plays.DYNAMITE: game == DYNAMITE,
            Plays.TWO_MOVES: len(game.names) == 2 and game.is_symmetric and not game.is_zero_sum,
        }.get(self, False)


def cooperation_first(payoffs: PayoffTable) -> PayoffTable:
    """A two-move table in the textbook's order: reward and sucker's payoff, then temptation and punishment."""
    return tuple(row[::-1] for row in payoffs[::-1]) if cooperative_move(payoffs) else payoffs


@dataclass(frozen=True)
class Parameter:
    """A setting of a bot, which follows its name: `cycle:moves=RRPS`."""

    default: bool | int | float | str
    """Its type is the parameter's type."""
    meaning: str
    """What it sets, in a few words."""
    low: float | None = None
    high: float | None = None
    """With `low`, the range of a number."""
    read: Callable[[Any], Any] | None = None
    """Turns the value into the hashable one that the bot gets, or raises `InputError`."""
    read_in_game: Callable[[str | None, Game], Any] | None = None
    """The same, for text that names moves. It gets None if no value was given."""

    def accept(self, what: str, value: Any, given: bool, game: Game) -> Any:
        if self.low is not None and self.high is not None:
            require_range(what, value, self.low, self.high)
        try:
            if self.read_in_game:
                return self.read_in_game(value if given else None, game)
            return self.read(value) if self.read else value
        except InputError as error:
            raise InputError(f"{what}: {error}") from error


@dataclass(frozen=True, eq=False)
class Bot:
    name: str
    description: str
    group: str
    source: str
    plays: Plays
    parameters: Mapping[str, Parameter]
    settings: Callable[..., Any] | None
    body: Any
    """A step kernel, or a `Player` subclass."""
    version: int = 1
    other_games_version: int = 1

    def can_play(self, rules: Rules) -> bool:
        return self.plays.covers(rules.game)

    def entrant(self, given: Mapping[str, str] | None = None) -> "ZooEntrant":
        """This bot, with any parameters as a user wrote them."""
        return (PythonBot if inspect.isclass(self.body) else CompiledBot)(self, given or {})

    def __reduce__(self) -> tuple[Any, ...]:
        return declared_bot, (self.body.__module__, self.name)


def bot(
    name: str,
    description: str,
    *,
    group: str = "",
    source: str = "Throwdown",
    plays: Plays = Plays.STANDARD,
    parameters: Mapping[str, Parameter] | None = None,
    settings: Callable[..., Any] | None = None,
    version: int = 1,
    other_games_version: int = 1,
) -> Callable[[Body], Body]:
    """Declare a bot, and give back the kernel or class unchanged. The zoo finds it by its literal `name`.

    A kernel's settings record is filled from the parameters of the same names, or else made by
    `settings(rules, **parameters)`, which may refuse the rules with an `InputError`.
    Raise `version` when its play changes, so that a resumed tournament plays its matches again; or
    `other_games_version`, if its play of rock-paper-scissors and Dynamite stays as it was.
    """

    def declare(body: Body) -> Body:
        _DECLARED[name] = Bot(
            name, description, group, source, plays, parameters or {}, settings, body, version, other_games_version
        )
        return body

    return declare


def declared_bot(module: str, name: str) -> Bot:
    importlib.import_module(module)
    return _DECLARED[name]


class ZooEntrant(Entrant):
    format = "zoo"

    def __init__(self, bot: Bot, given: Mapping[str, str]) -> None:
        self.bot = bot
        listed = ",".join(f"{key}={text}" for key, text in given.items())
        self.name = f"{bot.name}:{listed}" if listed else bot.name
        defaults = {key: parameter.default for key, parameter in bot.parameters.items()}
        self._typed, self._given = typed_parameters(bot.name, given, defaults), set(given)
        self.values = tuple((key, self._value_in_any_game(key)) for key in defaults)

    def values_under(self, rules: Rules) -> Values:
        return tuple((key, self._value(key, rules.game)) for key in self._typed)

    def check_rules(self, rules: Rules) -> None:
        if not self.bot.can_play(rules):
            fitting = next(name for name in ("classic", "dynamite", "dilemma") if self.bot.can_play(parse_rules(name)))
            hint = (
                f"try {option('rules', fitting)}"
                if rules.game.has_classic_moves
                else 'the group "zoo" holds those who can'
            )
            game = "" if rules.game.has_classic_moves else f", not the game {rules.name}"
            raise InputError(f'"{self.name}" plays only {self.bot.plays.value} rules{game}; {hint}')
        self.values_under(rules)

    def fingerprint(self) -> str:
        stamp = FIRST_STAMPS.get(self.bot.name) if self.bot.version == 1 else None
        return f"zoo:{self.bot.name}:{self.values}:{stamp or self.bot.version}"

    def revision(self, rules: Rules) -> str:
        version = self.bot.other_games_version
        return "" if version == 1 or rules.game.has_classic_moves else str(version)

    def _value(self, key: str, game: Game) -> Any:
        what = f'"{key}" of "{self.bot.name}"'
        return self.bot.parameters[key].accept(what, self._typed[key], key in self._given, game)

    def _value_in_any_game(self, key: str) -> Any:
        """Moves that are not Dynamite's stay as text, to be checked once the game is known."""
        try:
            return self._value(key, DYNAMITE)
        except InputError:
            if not self.bot.parameters[key].read_in_game:
                raise
            return str(self._typed[key]).lower()


class CompiledBot(ZooEntrant, CompiledEntrant):
    def check_rules(self, rules: Rules) -> None:
        _checked_step(self, rules)

    def program(self, rules: Rules, seed: int) -> Program:
        return Program(*_checked_step(self, rules))


class PythonBot(ZooEntrant):
    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        yield self.bot.body(**dict(self.values))


def default_settings(name: str, rules: Rules) -> Any:
    """The settings of a bot that has been imported, for another bot that calls its kernel."""
    return _settings(_DECLARED[name], _DECLARED[name].entrant().values_under(rules), rules)


@functools.lru_cache(maxsize=256)
def _checked_step(entrant: ZooEntrant, rules: Rules) -> tuple[Any, Any]:
    """The step and its settings. Kernels check no bounds, so none may start on a game that it was not written for."""
    ZooEntrant.check_rules(entrant, rules)
    return entrant.bot.body, _settings(entrant.bot, entrant.values_under(rules), rules)


@functools.lru_cache(maxsize=256)
def _settings(bot: Bot, values: Values, rules: Rules) -> Any:
    step, make_settings = bot.body, bot.settings
    return make_settings(rules, **dict(values)) if make_settings else argument_records(step)[1].new(**dict(values))
