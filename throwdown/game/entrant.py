"""An entrant: a named source of players, which makes a fresh one for every match."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

from throwdown.game.moves import Move
from throwdown.game.player import Forfeit, Player, describe_fault
from throwdown.game.rules import Rules


class Entrant(ABC):
    """Anything that can be entered in a match.

    Entrants go to worker processes by pickle, so they open processes and sockets only when asked to play.
    """

    name: str
    format: str
    """Where it comes from: `zoo`, `agent`, `roshambo`, `player`, `ruby`, `http`..."""
    author: str = ""
    exclusive: bool = False
    """Whether it can play only one match at a time, anywhere."""
    trained_against: frozenset[str] | None = frozenset()
    """The opponents that it trained on; None where that is not known, as for anyone else's code."""
    is_seed: bool = False
    """Whether it came from a folder of seeds, whose runs make one row of a table."""
    in_folder: bool = False
    """Whether it came from a folder of entries, where one that cannot play must not stop the others."""

    @abstractmethod
    def player(self) -> AbstractContextManager[Player]:
        """A fresh player for one match. It reports trouble from its methods, never from here."""

    def check_rules(self, rules: Rules) -> None:  # noqa: B027
        """Raise `InputError` if it cannot play under these rules."""

    def address(self) -> str:
        """Where it is reached. Exclusive entrants that have the same address are one player."""
        return f"{self.format}:{self.name}"

    def fingerprint(self) -> str | None:
        """Text that changes when its play could, so that stored matches are known to be stale. None if unknowable."""
        from throwdown.support.fingerprint import fingerprint_of

        return fingerprint_of([type(self), {key: value for key, value in vars(self).items() if key != "name"}])

    def revision(self, rules: Rules) -> str:
        """What to add to its fingerprint, if its play has changed under these rules and not under all."""
        return ""

    def portable(self) -> "Entrant":
        """A copy that can be pickled to a machine that has none of this one's files."""
        return self

    def close(self) -> None:  # noqa: B027
        """Release whatever it keeps warm between matches. It can still play afterwards."""


class FactoryEntrant(Entrant):
    """A trusted `Player` subclass, or any function that makes players, run in this process."""

    format = "player"
    trained_against = None

    def __init__(self, factory: Callable[[], Player], name: str | None = None) -> None:
        self.factory = factory
        self.name = name or str(getattr(factory, "__name__", "player"))

    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        try:
            player = self.factory()
        except Exception as error:
            player = Absent(describe_fault(error))
        yield player


class Absent(Player):
    """Stands in for a player that could not be made, and forfeits with the reason."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def choose(self) -> Move:
        raise Forfeit(self.reason)
