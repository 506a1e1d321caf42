"""The matches that a report carries, and the engine's scores for their rounds."""

import json
import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from throwdown.board.round_table import COMMON_POTS, RoundTable
from throwdown.game.payoffs import Game
from throwdown.tournament.results.series import Series
from throwdown.tournament.results.storage.log import Log

_BYTES_BESIDE_MOVES = 260
_PACKED_CODES = 26
_MOVES = re.compile(r'"moves": \["([^"]*)", "([^"]*)"\]')


def round_table(all_series: Sequence[Series], log: Log) -> dict[str, list[float]]:
    """For every stored match, since one that does not fit in the page may be read from the log."""
    table = RoundTable(rules := all_series[0].rules)
    table.add_common_rounds()
    for series in all_series if rules.pot else []:
        records = series.records
        for moves in log.moves(records[records["rounds"] - records["wins"].sum(axis=1) >= COMMON_POTS]):
            table.add_rare_rounds(moves)
    return table.entries


def pairings(all_series: Sequence[Series], log: Log, most_bytes: int) -> Iterator[Iterator[str]]:
    """Each series as JSON in pieces, safe inside a script element, with as many of its matches as fit."""
    sizes = np.zeros(max(map(len, all_series)), np.int64)
    bytes_a_round = 1 if _packs(all_series[0].rules.game) else 2
    for series in all_series:
        records = series.records
        ruled = (records["invalid_moves"] + records["sticks_as_water"]).sum(axis=1)
        sizes[: len(series)] += bytes_a_round * records["rounds"] + 5 * ruled + _BYTES_BESIDE_MOVES
    embedded = int(np.searchsorted(sizes.cumsum(), most_bytes, side="right"))
    return (_pairing(series, embedded, log) for series in all_series)


def _pairing(series: Series, embedded: int, log: Log) -> Iterator[str]:
    # Two tournaments of the same entries differ in their first match, which is how a stranger's log is known.
    opener = series.records[0]
    known_by = {"entries": series.fingerprints, "seed": int(opener["seed"]), "score": opener["score"].tolist()}
    yield f'{json.dumps(known_by)[:-1]}, "matches": ['
    game = series.rules.game
    pack = _packer(game) if _packs(game) else None
    # The log's lines already hold what the page reads. Parsing them and writing them again would take twice as long.
    for number, line in enumerate(log.texts(series.records[:embedded])):
        if pack and (found := _MOVES.search(line)):
            line = f'{line[: found.start()]}"packed": "{pack(*found.groups())}"{line[found.end() :]}'
        yield ("," if number else "") + line.replace("<", "\\u003c")
    yield "]}"


def _packer(game: Game) -> Callable[[str, str], str]:
    """Packs a small game's rounds into one letter each, counting pairs of moves from `a`."""
    letters, count = game.letters.encode(), len(game.names)
    rows = bytes.maketrans(letters, bytes(ord("a") + count * move for move in range(count)))
    columns = bytes.maketrans(letters, bytes(range(count)))

    def pack(first: str, second: str) -> str:
        row = np.frombuffer(first.encode().translate(rows), np.uint8)
        return (row + np.frombuffer(second.encode().translate(columns), np.uint8)).tobytes().decode()

    return pack


def _packs(game: Game) -> bool:
    return game.is_symmetric and len(game.names) ** 2 <= _PACKED_CODES
