"""Declaring a zoo bot. Put this in any file of `zoo/`, and it is listed, tested and playable by name:

    class Habit(Record):
        chance: float

    @bot("stubborn", "Mostly rock.", parameters={"chance": Parameter(0.9, "how often", low=0, high=1)})
    @kernel
    def stubborn(match: MatchState, habit: Habit, memory: Nothing) -> int:
        return ROCK if uniform(match) < habit.chance else random_classic(match)

`@bot` also takes a `Player` subclass, whose constructor gets the parameters as keywords.
"""

import contextlib
import functools
import importlib
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any, TypeVar

from throwdown.compiled.cache import source_hash
from throwdown.compiled.pointers import argument_records
from throwdown.engine.program import CompiledEntrant, Program
from throwdown.game.entrant import Entrant
from throwdown.game.player import Player
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, require_range
from throwdown.support.specs import typed_parameters

Body = TypeVar("Body", bound=Callable[..., Any])

_DECLARED: dict[str, "Bot"] = {}


class Plays(Enum):
    """The rules that a bot can play. Each value completes "it plays ... rules"."""

    ANY = "any"
    CLASSIC = "three-move"
    DYNAMITE = "dynamite"


@dataclass(frozen=True)
class Parameter:
    default: bool | int | float | str
    """Its type is the parameter's type."""
    meaning: str
    low: float | None = None
    high: float | None = None
    read: Callable[[Any], Any] | None = None
    """Turns the value into the hashable one that the bot gets, or raises `InputError`."""

    def accept(self, what: str, value: Any) -> Any:
        if self.low is not None and self.high is not None:
            require_range(what, value, self.low, self.high)
        try:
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

    def can_play(self, rules: Rules) -> bool:
        return self.plays is Plays.ANY or rules.has_dynamite == (self.plays is Plays.DYNAMITE)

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
    plays: Plays = Plays.ANY,
    parameters: Mapping[str, Parameter] | None = None,
    settings: Callable[..., Any] | None = None,
) -> Callable[[Body], Body]:
    """Declare a bot, and give back the kernel or class unchanged. The zoo finds it by its literal `name`.

    A kernel's settings record is filled from the parameters of the same names, or else made by
    `settings(rules, **parameters)`, which may refuse the rules with an `InputError`.
    """

    def declare(body: Body) -> Body:
        _DECLARED[name] = Bot(name, description, group, source, plays, parameters or {}, settings, body)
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
        self.values = tuple(
            (key, bot.parameters[key].accept(f'"{key}" of "{bot.name}"', value))
            for key, value in typed_parameters(bot.name, given, defaults).items()
        )

    def check_rules(self, rules: Rules) -> None:
        if not self.bot.can_play(rules):
            fitting = "dynamite" if self.bot.plays is Plays.DYNAMITE else "classic"
            raise InputError(f'"{self.name}" plays only {self.bot.plays.value} rules; try --rules {fitting}')

    def fingerprint(self) -> str:
        source = Path(inspect.getfile(inspect.unwrap(self.bot.body)))
        return f"zoo:{self.bot.name}:{self.values}:{source_hash(source)}"


class CompiledBot(ZooEntrant, CompiledEntrant):
    def check_rules(self, rules: Rules) -> None:
        super().check_rules(rules)
        _settings(self.bot, self.values, rules)

    def program(self, rules: Rules, seed: int) -> Program:
        return Program(self.bot.body, _settings(self.bot, self.values, rules))


class PythonBot(ZooEntrant):
    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        yield self.bot.body(**dict(self.values))


def default_settings(name: str, rules: Rules) -> Any:
    """The settings of a bot that has been imported, for another bot that calls its kernel."""
    return _settings(_DECLARED[name], _DECLARED[name].entrant().values, rules)


@functools.lru_cache(maxsize=256)
def _settings(bot: Bot, values: tuple[tuple[str, Any], ...], rules: Rules) -> Any:
    if bot.settings:
        return bot.settings(rules, **dict(values))
    return argument_records(bot.body)[1].new(**dict(values))
