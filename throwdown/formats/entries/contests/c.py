"""About.com's format in C and C++: `char GetMove(char *Moves, char *MyMoves)`, as source or a shared library."""

import ctypes
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from throwdown.formats.entries.contests.c_build import LIBRARY, build_library, is_plain_c
from throwdown.formats.entries.entry_files import EntryFiles
from throwdown.formats.entries.format import Format, Launch, Likeness, needs
from throwdown.formats.entries.hosts.adapter import Unpacked
from throwdown.formats.entries.interpreters import program_version
from throwdown.formats.entries.source import MAX_SOURCE_BYTES, Source
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import Forfeit, InvalidMove, Player
from throwdown.support.files import read_bytes

# Entries read a little outside their histories, as in `Moves[strlen(Moves) - 1]` in the first round.
_MARGIN = 1024
_LINE_BUFFERED = 1


class LibraryFormat(Format):
    name = "c"
    language = ""
    home_rules = "hundred"
    plays = "GetMove"
    has_details = True

    def likeness(self, source: Source) -> Likeness:
        if source.path.suffix.lower() not in (".so", ".dylib", ".dll"):
            return Likeness.NONE
        return Likeness.CERTAIN if b"GetMove" in read_bytes(source.path, MAX_SOURCE_BYTES) else Likeness.NONE

    def load(self, entry: Unpacked) -> Player:
        if entry.path.read_bytes().startswith(b"MZ"):
            raise Forfeit("a Windows DLL cannot run here; enter its .c, .cpp or .cs source instead")
        libc = ctypes.CDLL(None)
        libc.srand(entry.seed % 2**32)
        libc.srand48(entry.seed % 2**31)
        if hasattr(libc, "stdout"):
            # Otherwise its last words would be lost in a crash.
            libc.setvbuf(ctypes.c_void_p.in_dll(libc, "stdout"), None, _LINE_BUFFERED, ctypes.c_size_t(0))
        player = CPlayer(entry.path)
        # Our own exports draw from the system unless they are given a seed.
        if seed := getattr(player.library, "ThrowdownSeed", None):
            seed(ctypes.c_uint64(entry.seed))
        return player


class CFormat(LibraryFormat):
    language = "c"

    def likeness(self, source: Source) -> Likeness:
        if source.path.suffix.lower() in (".h", ".hpp"):
            return Likeness.NONE
        # With a body, which in old-style C follows the parameters' declarations.
        defined = source.has(r"\bGetMove\s*\([^()]*\)\s*(?:(?:const\s+)?char\b[^;{}()]*;\s*)*\{")
        return Likeness.CERTAIN if defined else Likeness.POSSIBLE if source.has("GetMove") else Likeness.NONE

    def missing_runtime(self, main: str) -> str:
        return needs("gcc", "gcc") if is_plain_c(main) else needs("g++", "g++")

    def interpreter(self, main: str) -> str:
        return program_version("gcc" if is_plain_c(main) else "g++")

    def prepare(self, entry_files: EntryFiles, class_name: str) -> Launch:
        return Launch(built={LIBRARY: build_library(entry_files)})

    def load(self, entry: Unpacked) -> Player:
        return super().load(replace(entry, path=entry.path.with_name(LIBRARY)))


class CPlayer(Player):
    def __init__(self, path: Path) -> None:
        self.library, self.image = ctypes.CDLL(str(path)), path.read_bytes()
        self.get_move = self._function("GetMove", ctypes.c_char)
        if self.get_move is None:
            raise Forfeit("it exports no function named GetMove")
        self.histories = bytearray(), bytearray()

    def details(self) -> dict[str, str]:
        """What it says of itself."""
        details = {}
        for key, name in (("name", "GetBotName"), ("author", "GetPlayerDetails"), ("date", "GetBotDate")):
            if function := self._function(name, ctypes.c_char_p):
                details[key] = (function() or b"").decode(errors="replace")
        if function := self._function("GetBotVersion", ctypes.c_float):
            details["version"] = f"{function():g}"
        return details

    def start(self) -> None:
        size = self.match.rules.rounds + 2 * _MARGIN
        self.buffers = [ctypes.create_string_buffer(size) for _ in self.histories]

    def choose(self) -> Move:
        # Written anew each round, because some entries scribble on them.
        for buffer, history in zip(self.buffers, self.histories, strict=True):
            ctypes.memmove(ctypes.byref(buffer, _MARGIN), bytes(history) + b"\0", len(history) + 1)
        # A function that takes only the first history never notices the second.
        answer = self.get_move(*(ctypes.byref(buffer, _MARGIN) for buffer in self.buffers))
        letter, game = answer.decode("latin-1"), self.match.rules.game
        if letter not in game.letters:
            raise InvalidMove(repr(letter))
        return game.moves[game.letters.index(letter)]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        for history, move in zip(self.histories, (them, you), strict=True):
            history.append(ord(move.letter))

    def _function(self, name: str, returns: type) -> Any:
        """By its own name, or by the one that C++ gives it without `extern "C"`."""
        mangled = re.findall(rf"\0(_Z(?:N\w+)?{len(name)}{name}(?:E?v|E?P\w+))(?=\0)".encode(), self.image)
        for symbol in (name, *map(bytes.decode, mangled)):
            if function := getattr(self.library, symbol, None):
                function.restype = returns
                return function
        return None
