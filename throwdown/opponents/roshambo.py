"""The 43 bots of the International RoShamBo Programming Competition, as OpenSpiel ships them."""

import contextlib
import ctypes
import functools
import threading
from collections.abc import Callable, Iterator
from importlib import metadata
from typing import Any

from throwdown.game.entrant import Entrant
from throwdown.game.moves import MOVES, Move, Outcome
from throwdown.game.payoffs import CLASSIC
from throwdown.game.player import Player
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, option, unknown
from throwdown.support.extras import import_extra

# OpenSpiel copies the whole history at every step, so a match's time grows with the square of its length.
MOST_ROUNDS = 10_000
# Built for a short match, Greenberg writes past the end of its arrays. So no bot is built for less than this.
COMPETITION_ROUNDS = 1000


def _open_spiel() -> Any:
    return import_extra("pyspiel", "roshambo", "a RoShamBo bot")


def roshambo_names() -> list[str]:
    return _open_spiel().roshambo_bot_names()


class RoshamboEntrant(Entrant):
    format = "roshambo"

    def __init__(self, name: str) -> None:
        by_lower_case = {known.lower(): known for known in roshambo_names()}
        if name.lower() not in by_lower_case:
            raise unknown("RoShamBo bot", name, by_lower_case.values())
        self.bot_name = by_lower_case[name.lower()]
        self.name = f"roshambo:{self.bot_name}"

    def check_rules(self, rules: Rules) -> None:
        if rules.game != CLASSIC:
            raise InputError(f'"{self.name}" plays only rock-paper-scissors; try {option("rules", "classic")}')
        if rules.rounds > MOST_ROUNDS:
            raise InputError(f'"{self.name}" plays at most {MOST_ROUNDS:,} rounds, not {rules.rounds:,}')

    def fingerprint(self) -> str:
        return f"roshambo:{self.bot_name}:{metadata.version('open_spiel')}"

    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        yield _RoshamboPlayer(self)


class _RoshamboPlayer(Player):
    def __init__(self, entrant: RoshamboEntrant) -> None:
        self._entrant = entrant

    def start(self) -> None:
        self._entrant.check_rules(self.match.rules)
        rounds = max(self.match.rules.rounds, COMPETITION_ROUNDS)
        self._random = _LibcRandom(self.match.seed)
        self._state = _repeated_game(rounds).new_initial_state()
        make_bot = _open_spiel().make_roshambo_bot
        self._step = self._random.call(make_bot, 0, self._entrant.bot_name, rounds).step

    def choose(self) -> Move:
        return MOVES[self._random.call(self._step, self._state)]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        self._state.apply_actions([you, them])


@functools.cache
def _repeated_game(rounds: int) -> Any:
    return _open_spiel().load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={rounds},recall=1)")


class _LibcRandom:
    """A state of one player's own for libc's `random()`, which all the bots draw from.

    With it a match depends on its seed alone, whatever else the process plays before or meanwhile.
    """

    _STATE_BYTES = 128
    _lock = threading.Lock()

    def __init__(self, seed: int) -> None:
        libc = _libc()
        self._switch_to = libc.setstate
        self._state = (ctypes.c_int32 * (self._STATE_BYTES // 4))()
        self._address = ctypes.addressof(self._state)
        with self._lock:
            self._switch_to(libc.initstate(seed % 2**32, self._address, self._STATE_BYTES))

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with self._lock:
            previous = self._switch_to(self._address)
            try:
                return function(*arguments)
            finally:
                # libc must not be left pointing into memory that goes with this player.
                self._switch_to(previous)


@functools.cache
def _libc() -> ctypes.CDLL:
    libc = ctypes.PyDLL(None)
    libc.initstate.argtypes = ctypes.c_uint, ctypes.c_void_p, ctypes.c_size_t
    libc.setstate.argtypes = (ctypes.c_void_p,)
    libc.initstate.restype = libc.setstate.restype = ctypes.c_void_p
    return libc
