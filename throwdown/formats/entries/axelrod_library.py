"""The Axelrod library's strategies as entrants, by name or as its own classes and instances."""

import contextlib
import functools
import re
from collections.abc import Iterator
from importlib import metadata
from typing import Any

from throwdown.formats.entries.format import require_two_moves
from throwdown.formats.entries.hosts.axelrod import StrategyInMatch
from throwdown.game.entrant import Entrant
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import InvalidMove, Player
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, unknown
from throwdown.support.extras import import_extra
from throwdown.support.fingerprint import fingerprint_of


class AxelrodEntrant(Entrant):
    """A trusted `axelrod.Player`, run in this process. Each match gets a clone."""

    format = "axelrod"

    def __init__(self, strategy: Any) -> None:
        try:
            self.strategy = strategy() if isinstance(strategy, type) else strategy
        except Exception as error:
            raise InputError(f"{strategy.__name__}() raises {error!r}; pass an instance of it") from error
        kind, arguments = type(self.strategy), repr(self.strategy.init_kwargs)
        has_defaults, is_listed = arguments == repr(kind.init_params()), kind in _axelrod().all_strategies
        # A transformer's arguments show only in its `repr`.
        if has_defaults and (is_listed or "original_class" not in vars(kind)):
            self.name = f"axelrod:{kind.__name__}" if is_listed else kind.__name__
        elif "name" in vars(kind):
            self.name = repr(self.strategy)
        else:
            # It would go by its base class's name, such as "Player".
            self.name = repr(self.strategy).replace(kind.name, kind.__name__, 1)
        self._release = f"axelrod:{self.name}:{arguments}" if has_defaults and is_listed else ""

    def check_rules(self, rules: Rules) -> None:
        require_two_moves(f'"{self.name}"', rules)
        # Its zero-determinant strategies work out their odds from the table, and refuse most.
        try:
            StrategyInMatch(self.strategy.clone(), rules.opening(), 0)
        except (ValueError, ArithmeticError) as error:
            raise InputError(f'"{self.name}" cannot play the payoffs of {rules.name}') from error
        except Exception:
            return  # Like any player that cannot start, it forfeits its matches, with the reason.

    def fingerprint(self) -> str | None:
        if self._release:
            return f"{self._release}:{metadata.version('axelrod')}"
        return fingerprint_of([type(self.strategy), self.strategy.init_kwargs])

    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        yield _AxelrodPlayer(self.strategy)


class _AxelrodPlayer(Player):
    def __init__(self, strategy: Any) -> None:
        self._strategy = strategy

    def start(self) -> None:
        match = self.match
        self._playing = StrategyInMatch(self._strategy.clone(), match.rules.opening(), match.seed, match.opponent)
        self._moves = self.match.rules.game.moves

    def choose(self) -> Move:
        if isinstance(move := self._playing.choose(), str):
            raise InvalidMove(move.removeprefix("?"))
        return self._moves[move]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        self._playing.hear(you, them)


def axelrod_entrant(name: str) -> AxelrodEntrant:
    """A strategy by its class's name or the one that it shows, in any case and with any punctuation."""
    if kind := _by_spelling().get(_spelling(name)):
        return AxelrodEntrant(kind)
    if not (kind := _by_spelling().get(_spelling(name.partition(":")[0]))):
        raise unknown("Axelrod strategy", name, sorted(kind.__name__ for kind in _axelrod().all_strategies))
    # The library's results show a strategy's usual arguments after its name.
    if name.lower().split() != repr(strategy := kind()).lower().split():
        raise InputError(f'"axelrod:{kind.__name__}" takes no parameters; from Python, pass an instance of it')
    return AxelrodEntrant(strategy)


def axelrod_group(rules: Rules) -> list[Entrant]:
    """Those of the library's short-run-time strategies that can play these rules."""
    require_two_moves('the group "axelrod"', rules)
    members: list[Entrant] = []
    for entrant in map(AxelrodEntrant, _axelrod().short_run_time_strategies):
        with contextlib.suppress(InputError):
            entrant.check_rules(rules)
            members.append(entrant)
    return members


def _axelrod() -> Any:
    return import_extra("axelrod", "axelrod", "an Axelrod strategy")


@functools.cache
def _by_spelling() -> dict[str, type]:
    kinds = _axelrod().all_strategies
    return {_spelling(kind.name): kind for kind in kinds} | {_spelling(kind.__name__): kind for kind in kinds}


def _spelling(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
