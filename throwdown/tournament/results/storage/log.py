"""The log of a folder of results: one JSON line a match. Resuming, analyses, pages and reports all read it here."""

import json
import logging
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from throwdown.game.rules import Rules
from throwdown.support.errors import InputError
from throwdown.tournament.results.match_result import MatchResult, Moves
from throwdown.tournament.results.series import MAX_MATCHES, Series
from throwdown.tournament.results.storage.settings import DAMAGE, LOG_FILE

Line = dict[str, Any]

_RULED_ROUNDS = ("invalid_rounds", "water_rounds")


class Log:
    """It takes no lock and changes nothing, so another process may still be adding to the file."""

    def __init__(self, folder: Path, rules: Rules) -> None:
        self.path = folder.absolute() / LOG_FILE
        self.read_to = 0
        """Where `new_lines` goes on from."""
        games = {each.seat: (each.game, each.game.mirrored) for each in rules.seatings}
        self._size = rules.game.size
        # By the first player's seat, and then by player. What is no letter of the game becomes no move.
        self._to_letters = {seat: [each.letters.encode().ljust(256) for each in both] for seat, both in games.items()}
        self._from_letters = {
            seat: [bytes(each.letters.find(chr(code)) % 256 for code in range(256)) for each in both]
            for seat, both in games.items()
        }

    def new_lines(self) -> Iterator[tuple[int, Line, MatchResult]]:
        """Each sound line since the last call, with its offset and its match. An unfinished last line is left."""
        damaged, end = 0, self.path.stat().st_size
        with self.path.open("rb") as file:
            file.seek(self.read_to)
            while (offset := self.read_to) < end and (text := file.readline()):
                try:
                    line = json.loads(text)
                    result = self.result(line)
                except DAMAGE:
                    if not text.endswith(b"\n"):
                        break
                    damaged += bool(text.strip())
                else:
                    yield offset, line, result
                self.read_to += len(text)
        if damaged:
            logging.getLogger("throwdown").info(f"Ignoring damaged lines of {self.path}: {damaged:,}")

    def fill(self, all_series: Iterable[Series]) -> Iterator[tuple[Series, Line]]:
        """Add each new line's match to its series, and give both. Of two lines for one match, the later counts."""
        wanted: dict[tuple[str, ...], Series] = {(*series.names, *series.fingerprints): series for series in all_series}
        for offset, line, result in self.new_lines():
            series = wanted.get((*result.players, *line["entries"]))
            # Lines of version 1 name no interpreters.
            if series is not None and line.get("interpreters", series.interpreters) == series.interpreters:
                series.add(line["number"], result, offset)
                yield series, line

    def texts(self, records: np.ndarray) -> Iterator[str]:
        """The lines behind these records of a series, as they were written."""
        changed = InputError(f"{self.path} has moved or changed since it was read; load the results again")
        try:
            with self.path.open("rb") as file:
                for offset, seed in zip(records["offset"].tolist(), records["seed"].tolist(), strict=True):
                    file.seek(offset)
                    text = file.readline().decode("utf-8-sig").strip()
                    if not (text.startswith("{") and text.endswith("}") and str(seed) in text):
                        raise changed
                    yield text
        except (OSError, UnicodeError) as error:
            raise changed from error

    def lines(self, records: np.ndarray) -> Iterator[Line]:
        return map(json.loads, self.texts(records))

    def moves(self, records: np.ndarray) -> Iterator[Moves]:
        return map(self._moves_in, self.lines(records))

    def text(self, series: Series, number: int, result: MatchResult) -> str:
        """A match as its line."""
        line = {**result.to_json(), "number": number, "entries": series.fingerprints}
        if any(series.interpreters):
            line["interpreters"] = series.interpreters
        line |= {key: getattr(result, key) for key in (*_RULED_ROUNDS, "chosen") if any(getattr(result, key))}
        # Letters need no escaping, and looking for it takes longer than all the rest.
        first, second = map(bytes.decode, map(bytes.translate, result.moves, self._to_letters[result.seat]))
        return f'{json.dumps(line)[:-1]}, "moves": ["{first}", "{second}"]}}\n'

    def result(self, line: Line) -> MatchResult:
        """The match in a line. It raises one of `DAMAGE` unless the line is sound."""
        faults: list[str | None] = [None, None]
        forfeit = line["forfeit"]
        while forfeit:
            faults[forfeit["player"]] = str(forfeit["reason"])
            forfeit = forfeit.get("also")
        (first, second), (one, other) = self._moves_in(line), map(str, line["players"])
        invalid, water = (
            (tuple(map(int, mine)), tuple(map(int, theirs)))
            for mine, theirs in (line.get(key, ((), ())) for key in _RULED_ROUNDS)
        )
        (my_score, their_score), (my_wins, their_wins) = map(float, line["score"]), map(int, line["wins"])
        chosen = tuple(tuple(map(int, counts)) for counts in line.get("chosen", ()))
        checks = (
            not chosen or (np.shape(chosen) == (2, self._size) and np.abs(chosen).max() <= len(first)),
            len(first) == len(second) == line["rounds"] and 255 not in first + second,
            all(0 <= index < len(first) for rounds in (*invalid, *water) for index in rounds),
            isinstance(line["number"], int) and 0 <= line["number"] < MAX_MATCHES and 0 <= line["seed"] < 2**63,
            math.isfinite(my_score - their_score) and line["winner"] in (None, 0, 1),
            0 <= my_wins <= len(first) and 0 <= their_wins <= len(first),
            all(list(map(type, line.get(key, ["", ""]))) == [str, str] for key in ("entries", "interpreters")),
            "entries" in line,
        )
        if not all(checks):
            raise ValueError("this is no match")
        return MatchResult(
            players=(one, other),
            rounds=line["rounds"],
            score=(my_score, their_score),
            wins=(my_wins, their_wins),
            winner=line["winner"],
            faults=(faults[0], faults[1]),
            seed=line["seed"],
            moves=(first, second),
            invalid_moves=(len(invalid[0]), len(invalid[1])),
            sticks_as_water=(len(water[0]), len(water[1])),
            invalid_rounds=invalid,
            water_rounds=water,
            chosen=chosen,
            seat=int(line.get("seat", 0)),
        )

    def _moves_in(self, line: Line) -> Moves:
        first, second = map(bytes.translate, map(str.encode, line["moves"]), self._from_letters[line.get("seat", 0)])
        return first, second
