"""A folder of results: its settings, and a log that gains one JSON line as each match finishes."""

import contextlib
import hashlib
import json
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from throwdown.game.entrant import Entrant
from throwdown.game.payoffs import Game
from throwdown.game.rules import Rules, stored_rules
from throwdown.support.errors import InputError
from throwdown.support.files import decode, read_text, remove_partial_files, write_whole
from throwdown.tournament.result import MatchResult
from throwdown.tournament.series import Series

FORMAT, VERSION = "throwdown-results", 2
SETTINGS_FILE, LOG_FILE, LOCK_FILE = "settings.json", "matches.jsonl", ".lock"

_RULED_ROUNDS = ("invalid_rounds", "water_rounds")
DAMAGE = (ValueError, KeyError, TypeError, IndexError, AttributeError, OverflowError, RecursionError)


@dataclass(frozen=True)
class Settings:
    kind: str
    """`tournament` or `evaluation`."""
    rules: Rules
    seed: int
    matches: int

    def to_json(self) -> dict[str, Any]:
        described = {"kind": self.kind, "rules": self.rules.to_json(), "seed": self.seed, "matches": self.matches}
        return {"format": FORMAT, "version": VERSION, **described}


def read_settings(folder: Path) -> Settings | None:
    """None if nothing was ever stored there."""
    path = folder / SETTINGS_FILE
    if not path.exists():
        return None
    text = read_text(path, limit=100_000)
    try:
        stored = json.loads(text)
        if stored["format"] != FORMAT:
            raise ValueError(stored["format"])
        if stored["version"] <= VERSION:
            return Settings(stored["kind"], stored_rules(stored["rules"]), int(stored["seed"]), int(stored["matches"]))
    except DAMAGE as error:
        raise InputError(f"{path} is damaged, or is not Throwdown's; choose another --out") from error
    raise InputError(f"{path} has format version {stored['version']}, newer than {VERSION}; upgrade Throwdown")


class Store:
    """The log is only ever added to. A line counts while both of its entries keep their fingerprints.

    It also records the interpreters that ran them, which must be the same too. Lines of version 1 name none.
    Of two lines for one match, the later counts.
    """

    def __init__(self, folder: Path, settings: Settings) -> None:
        from filelock import FileLock, Timeout

        self.folder, self.settings = folder, settings
        self._to_letters = settings.rules.game.letters.encode().ljust(256)
        self._fingerprints: dict[int, str] = {}
        self._lock = FileLock(folder / LOCK_FILE)
        stored = read_settings(folder)
        # Settings come first, so that a crash at any moment leaves a folder that can be resumed.
        if stored is None:
            self._write_settings()
        try:
            self._lock.acquire(blocking=False)
            self._log = (folder / LOG_FILE).open("a+b")
        except Timeout as error:
            raise InputError(f"another command is writing to {folder}; wait for it to finish") from error
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {error.strerror}") from error
        remove_partial_files(folder)
        if stored not in (None, settings):
            self._write_settings()

    def recover(self, all_series: Iterable[Series]) -> None:
        """Fill in the matches that the log already holds, and cut off a line that a crash left unfinished."""
        wanted = {(*series.names, *self.entries(series)): series for series in all_series}
        doubtful: set[str] = set()
        self._log.seek(offset := 0)
        for place, line in enumerate(self._log, 1):
            if not line.endswith(b"\n"):
                self._log.truncate(offset)
                break
            try:
                stored = json.loads(decode(line))
                series = wanted.get((*stored["players"], *stored["entries"]))
                if series and 0 <= stored["number"] < len(series):
                    interpreters = _interpreters(series)
                    if stored.get("interpreters", interpreters) == interpreters:
                        series.add(stored["number"], stored_result(stored, self.settings.rules.game), offset)
                    if "interpreters" not in stored:
                        doubtful.update(each.name for each in series.entrants if each.format == "rpscontest")
            except DAMAGE:
                logging.getLogger("throwdown").info(f"Ignoring damaged line {place} of {self._log.name}.")
            offset += len(line)
        if doubtful:
            logging.getLogger("throwdown").info(
                f"Note: the stored results do not say which Python ran {', '.join(sorted(doubtful))}. "
                "If python2 was missing then, start again in a new folder."
            )

    def append(self, series: Series, played: Sequence[tuple[int, MatchResult]]) -> list[int]:
        """Store numbered matches, and give the offset of each."""
        identities, offsets = {"entries": self.entries(series)}, []
        if any(interpreters := _interpreters(series)):
            identities["interpreters"] = interpreters
        try:
            offset = self._log.seek(0, 2)
            for number, result in played:
                moves = [moves.translate(self._to_letters).decode() for moves in result.moves]
                ruled = {key: getattr(result, key) for key in _RULED_ROUNDS if any(getattr(result, key))}
                line = json.dumps({**result.to_json(), "number": number, **identities, "moves": moves, **ruled})
                offsets.append(offset)
                offset += self._log.write(f"{line}\n".encode())
            self._log.flush()
        except OSError as error:
            raise InputError(f"cannot write {self._log.name}: {error.strerror}") from error
        return offsets

    def read(self, offset: int) -> MatchResult:
        self._log.seek(offset)
        return stored_result(json.loads(decode(self._log.readline())), self.settings.rules.game)

    def close(self) -> None:
        self._lock.release()
        # Only what `append` has already failed to write is left to flush.
        with contextlib.suppress(OSError):
            self._log.close()

    def _write_settings(self) -> None:
        write_whole(self.folder / SETTINGS_FILE, json.dumps(self.settings.to_json(), indent=2) + "\n")

    def entries(self, series: Series) -> list[str]:
        """What a line records of its two entries, to tell later whether they have changed."""
        return [self._fingerprint(entrant) for entrant in series.entrants]

    def _fingerprint(self, entrant: Entrant) -> str:
        if id(entrant) not in self._fingerprints:
            self._fingerprints[id(entrant)] = entry_fingerprint(entrant)
        return self._fingerprints[id(entrant)]


def entry_fingerprint(entrant: Entrant) -> str:
    """An entrant's fingerprint, as short as the log keeps it."""
    return hashlib.blake2b(entrant.fingerprint().encode(errors="replace"), digest_size=8).hexdigest()


def _interpreters(series: Series) -> list[str]:
    return [getattr(entrant, "interpreter", "") for entrant in series.entrants]


def stored_result(stored: dict[str, Any], game: Game) -> MatchResult:
    """The match in a line of the log."""
    faults: list[str | None] = [None, None]
    forfeit = stored["forfeit"]
    while forfeit:
        faults[forfeit["player"]] = forfeit["reason"]
        forfeit = forfeit.get("also")
    moves = bytes(game.moves)
    first, second = (each.encode().translate(bytes.maketrans(game.letters.encode(), moves)) for each in stored["moves"])
    if not len(first) == len(second) == stored["rounds"] or (first + second).translate(None, moves):
        raise ValueError("there is not one move for each player in each round")
    invalid, water = (
        (tuple(map(int, one)), tuple(map(int, other)))
        for one, other in (stored.get(key, ((), ())) for key in _RULED_ROUNDS)
    )
    if not all(0 <= index < len(first) for rounds in (*invalid, *water) for index in rounds):
        raise ValueError("a ruling is for a round that was not played")
    return MatchResult(
        players=tuple(stored["players"]),
        rounds=stored["rounds"],
        score=tuple(stored["score"]),
        wins=tuple(stored["wins"]),
        winner=stored["winner"],
        faults=(faults[0], faults[1]),
        seed=stored["seed"],
        moves=(first, second),
        invalid_moves=(len(invalid[0]), len(invalid[1])),
        sticks_as_water=(len(water[0]), len(water[1])),
        invalid_rounds=invalid,
        water_rounds=water,
    )
